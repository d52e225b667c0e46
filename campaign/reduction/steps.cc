#include "campaign/reduction/steps.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "campaign/reduction/fewest.h"
#include "campaign/sources/programs.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "core/engine/shrinker/shrinker.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

// Its steps are still to be filled in.
Test WithWords(const Test& test, Words words) {
  return {std::move(words), test.validator, test.expectation,
          test.is_mutant,   test.origin,    test.seed};
}

// No probe needs another, so nothing has to be replayed.
ShrunkTest ShrinkProbes(const Test& test,
                        const std::function<absl::StatusOr<bool>(Test)>& is_interesting) {
  absl::Status interruption;
  const generator::Selection probes =
      Fewest<uint32_t>(test.probes, [&](const generator::Selection& fewer) {
        if (!interruption.ok()) return false;
        const absl::StatusOr<bool> shows = is_interesting(WithProbes(test, fewer));
        interruption = shows.status();
        return shows.value_or(false);
      });
  return {WithSteps(WithProbes(test, probes)), 0, interruption};
}

}  // namespace

Test WithoutSteps(const Test& test) {
  if (test.program) return WithProbes(test, {});
  Test bare = WithWords(test, test.origin->words);
  bare.is_mutant = false;
  return bare;
}

absl::StatusOr<ShrunkTest> ShrinkSteps(
    const Test& test, const std::function<absl::StatusOr<bool>(Test)>& is_interesting,
    const std::function<bool()>& should_stop) {
  if (test.program) return ShrinkProbes(test, is_interesting);
  constexpr uint32_t kMostCalls = 600;
  // Even reading a context fills its caches, and other threads share the origin's.
  const Context context = test.origin->context;
  MORPH_ASSIGN_OR_RETURN(
      Shrunk shrunk, Shrink(context, ToSequence(test.steps),
                            [&](absl::Span<const uint32_t> words) {
                              return is_interesting(WithWords(test, {words.begin(), words.end()}));
                            },
                            {.max_calls = kMostCalls,
                             .skip_unproven = true,
                             .trusts_ends = true,
                             .should_stop = should_stop}));
  Test smaller = WithWords(test, std::move(shrunk.words));
  smaller.steps = std::move(shrunk.steps);
  for (uint32_t origin : shrunk.origins) smaller.passes.push_back(test.passes[origin]);
  return ShrunkTest{std::move(smaller), shrunk.first_overflow_id, shrunk.interruption};
}

std::set<std::string> MainKinds(const Recording& steps) {
  std::set<std::string> all, main;
  const proto::TransformationSequence sequence = ToSequence(steps);
  for (const proto::Transformation& step : sequence.transformation()) {
    const Kind& kind = *Kind::Of(*Unwrap(step));
    all.emplace(kind.name());
    if (!kind.is_supporting()) main.emplace(kind.name());
  }
  return main.empty() ? all : main;
}

absl::StatusOr<std::optional<Test>> WithoutPattern(const Test& test, const Pattern& pattern) {
  const proto::TransformationSequence sequence = ToSequence(test.steps);
  proto::TransformationSequence kept;
  *kept.mutable_provenance() = sequence.provenance();
  proto::TransformationSequence one = kept;
  one.add_transformation();
  std::vector<const Pass*> passes;
  auto context = std::make_unique<Context>(test.origin->context);
  int count = pattern.CountIn(context->module());
  for (int i = 0; i < sequence.transformation_size(); ++i) {
    *one.mutable_transformation(0) = sequence.transformation(i);
    auto next = std::make_unique<Context>(*context);
    MORPH_ASSIGN_OR_RETURN(const Replayed replayed, Replay(*next, one, {.skip_unproven = true}));
    const int next_count = pattern.CountIn(next->module());
    if (replayed.applied.size() == 0 || next_count > count) continue;
    context = std::move(next);
    count = next_count;
    *kept.add_transformation() = sequence.transformation(i);
    passes.push_back(test.passes[i]);
  }
  if (passes.size() == test.passes.size()) return std::nullopt;

  // The whole replay is what counts, since that is how the stored steps will be replayed.
  Context whole = test.origin->context;
  MORPH_ASSIGN_OR_RETURN(Replayed replayed, Replay(whole, kept, {.skip_unproven = true}));
  for (const StepNote& note : replayed.notes) {
    if (!note.was_applied) passes[note.number - 1] = nullptr;
  }
  std::erase(passes, nullptr);
  Test smaller = WithWords(test, whole.module().Write());
  smaller.steps = std::move(replayed.applied);
  smaller.passes = std::move(passes);
  return smaller;
}

}  // namespace morph::campaign
