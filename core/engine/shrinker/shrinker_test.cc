#include "core/engine/shrinker/shrinker.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "core/engine/fuzzer.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "testing/load.h"
#include "testing/reference.h"

namespace morph {
namespace {

using Words = absl::Span<const uint32_t>;

int Count(Words words, Op opcode) {
  const Module module = Module::Parse(words).value();
  int count = 0;
  for (Inst inst : module.instructions()) count += inst.Is(opcode);
  return count;
}

class Shrinker : public testing::Test {
 protected:
  void Make(uint64_t seed, const std::vector<std::string_view>& passes = {}) {
    FuzzOptions options = {.seed = seed, .max_steps = 400, .donors = donors_};
    for (const Pass& pass : Pass::All()) {
      if (passes.empty() || std::ranges::count(passes, pass.name)) options.passes.push_back(&pass);
    }
    Context variant = original_;
    sequence_ = ToSequence(Fuzz(variant, options));
  }

  // That more of each opcode is there than in the original.
  InterestingnessTest Adds(const std::vector<Op>& opcodes) {
    return [this, opcodes](Words words) {
      EXPECT_TRUE(seen_.emplace(words.begin(), words.end()).second) << "it was tested before";
      return std::ranges::all_of(opcodes, [&](Op opcode) { return Added(words, opcode) > 0; });
    };
  }
  int Added(Words words, Op opcode) const {
    return Count(words, opcode) - Count(original_.module().Write(), opcode);
  }

  const Context original_ = LoadContext("examples/heap_sort.spv").value();
  const std::vector<Module> donors_ = LoadDonors().value();
  proto::TransformationSequence sequence_;
  std::set<std::vector<uint32_t>> seen_;
};

TEST_F(Shrinker, LeavesFewStepsThatReplayAndAreSound) {
  for (uint64_t seed = 1; seed <= 3; ++seed) {
    Make(seed, {"copy_objects", "split_blocks", "add_dead_blocks", "add_loads", "add_synonyms",
                "construct_composites", "apply_id_synonyms", "outline_functions"});
    seen_.clear();
    const Shrunk shrunk =
        Shrink(original_, sequence_, Adds({Op::OpCopyObject, Op::OpSelectionMerge})).value();
    EXPECT_LE(shrunk.steps.size(), 4);
    EXPECT_EQ(shrunk.calls, seen_.size());
    EXPECT_LE(shrunk.calls, 30);

    Context replayed = original_;
    proto::TransformationSequence left = ToSequence(shrunk.steps);
    left.mutable_provenance()->set_first_overflow_id(shrunk.first_overflow_id);
    EXPECT_THAT(Replay(replayed, left).value().notes, testing::IsEmpty());
    EXPECT_EQ(replayed.module().Write(), shrunk.words);
  }
}

TEST_F(Shrinker, ShowsTheTestOnlySoundVariants) {
  const Reference reference = DefinedReference(original_, 1).value();
  for (uint64_t seed = 1; seed <= 3; ++seed) {
    Make(seed);
    const auto test = [&](Words words) {
      EXPECT_EQ(Validate(words, original_.target()), absl::OkStatus());
      EXPECT_EQ(CheckAgrees(reference, Module::Parse(words).value()), absl::OkStatus());
      return Added(words, Op::OpLabel) > 2;
    };
    EXPECT_TRUE(Shrink(original_, sequence_, test).ok());
  }
}

TEST_F(Shrinker, TrimsADonatedFunctionToWhatMatters) {
  Make(1, {"donate_modules"});
  const Shrunk shrunk = Shrink(original_, sequence_, Adds({Op::OpLoopMerge})).value();
  EXPECT_EQ(Added(shrunk.words, Op::OpFunction), 1);
  EXPECT_EQ(Added(shrunk.words, Op::OpLoopMerge), 1);
  for (Op opcode : {Op::OpLoad, Op::OpStore, Op::OpVariable, Op::OpFunctionParameter}) {
    EXPECT_EQ(Added(shrunk.words, opcode), 0);
  }
}

TEST_F(Shrinker, ShortensListsOfParameters) {
  Make(1, {"add_parameters"});
  auto& steps = *sequence_.mutable_transformation();
  const auto first_list = std::ranges::find_if(
      steps, [](const auto& step) { return step.add_parameters().constant_id_size() > 3; });
  ASSERT_NE(first_list, steps.end());
  steps.erase(first_list + 1, steps.end());
  const Id last = first_list->add_parameters().new_parameter_id(2);
  const auto test = [&](Words words) { return !!Module::Parse(words)->def(last); };
  EXPECT_EQ(Added(Shrink(original_, sequence_, test)->words, Op::OpFunctionParameter), 1);
}

TEST_F(Shrinker, ChecksBothEndsFirst) {
  Make(1);
  EXPECT_TRUE(absl::IsNotFound(Shrink(original_, sequence_, [](Words) { return false; }).status()));
  EXPECT_TRUE(
      absl::IsAlreadyExists(Shrink(original_, sequence_, [](Words) { return true; }).status()));
}

TEST_F(Shrinker, GivesTheBestSoFarWhenStopped) {
  Make(1, {"copy_objects"});
  const Shrunk shrunk =
      Shrink(original_, sequence_, Adds({Op::OpCopyObject}), {.max_calls = 1}).value();
  EXPECT_TRUE(absl::IsResourceExhausted(shrunk.interruption) || shrunk.steps.size() == 1);
  EXPECT_LE(shrunk.calls, 3);
  EXPECT_LT(shrunk.steps.size(), sequence_.transformation_size());
  EXPECT_GT(Added(shrunk.words, Op::OpCopyObject), 0);

  seen_.clear();
  const Shrunk untouched =
      Shrink(original_, sequence_, Adds({Op::OpCopyObject}), {.should_stop = [] { return true; }})
          .value();
  EXPECT_TRUE(absl::IsCancelled(untouched.interruption));
  EXPECT_EQ(untouched.steps.size(), sequence_.transformation_size());
}

}  // namespace
}  // namespace morph
