#include "mutator/mutator.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "core/engine/random.h"
#include "core/ir/validator.h"
#include "examples/bundled.h"
#include "gtest/gtest.h"
#include "testing/reference.h"

namespace morph {
namespace {

using Words = std::vector<uint32_t>;

absl::Span<const uint8_t> BytesOf(const Words& words) {
  return {reinterpret_cast<const uint8_t*>(words.data()), words.size() * sizeof(uint32_t)};
}

TEST(Mutator, KeepsItsOwnOutputValidAndWithinTheLimit) {
  Mutator mutator;
  for (const Example& example : BundledExamples()) {
    const Target target = InferTarget(example.words).value();
    const size_t limit = BytesOf(example.words).size() + 3000;
    Words words = example.words;
    int changes = 0;
    for (uint64_t seed = 0; seed < 60; ++seed) {
      const Words before = std::exchange(words, mutator.Mutate(BytesOf(words), limit, seed));
      changes += words != before;
      ASSERT_LE(BytesOf(words).size(), limit);
      ASSERT_EQ(Validate(words, target), absl::OkStatus()) << example.name << ", seed " << seed;
    }
    EXPECT_GT(changes, 10) << example.name;
  }
}

TEST(Mutator, ChangesResultsOnlyIfItMay) {
  const std::vector<Example> examples = BundledExamples();
  const Words words = std::ranges::find(examples, "heap_sort.spv", &Example::name)->words;
  const Context original(Module::Parse(words).value(), InferTarget(words).value());
  const auto changes_results = [&](bool may) {
    Mutator mutator({.may_change_results = may});
    const Reference reference = DefinedReference(original, 1).value();
    Words mutant = words;
    for (uint64_t seed = 0; seed < 200; ++seed) {
      mutant = mutator.Mutate(BytesOf(seed % 20 == 0 ? words : mutant), 1 << 20, seed);
      if (seed % 20 == 19 && !CheckAgrees(reference, Module::Parse(mutant).value()).ok())
        return true;
    }
    return false;
  };
  EXPECT_TRUE(changes_results(true));
  EXPECT_FALSE(changes_results(false));
}

TEST(Mutator, DependsOnlyOnItsArguments) {
  Mutator used;
  Words words = BundledExamples().front().words;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    const Words expected = Mutator().Mutate(BytesOf(words), 1 << 20, seed);
    const Words before = std::exchange(words, used.Mutate(BytesOf(words), 1 << 20, seed));
    EXPECT_EQ(words, expected);
    for (int again = 0; again < 2; ++again) {
      EXPECT_EQ(used.Mutate(BytesOf(before), 1 << 20, seed), expected);
    }
  }
}

TEST(Mutator, TurnsGarbageIntoAValidModule) {
  Mutator mutator;
  Random random(1);
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Words words = BundledExamples().front().words;
    words[random.Below(words.size())] = random.Bits();
    const size_t size = random.Coin() ? BytesOf(words).size() : random.Below(BytesOf(words).size());
    const Words mutant = mutator.Mutate(BytesOf(words).first(seed == 0 ? 0 : size), 1 << 16, seed);
    EXPECT_EQ(InferTarget(mutant).status(), absl::OkStatus()) << seed;
  }
}

TEST(Mutator, FallsBackOnSmallerModulesAndThenOnNothing) {
  const Words large = BundledExamples().front().words;
  const Words small = Mutator().Mutate(BytesOf(large), 200, 1);
  EXPECT_LE(BytesOf(small).size(), 200);
  EXPECT_EQ(InferTarget(small).status(), absl::OkStatus());
  EXPECT_EQ(Mutator().Mutate(BytesOf(large), 100, 1), Words());
}

}  // namespace
}  // namespace morph
