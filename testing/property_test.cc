// Properties of every registered transformation and pass. A new plugin is covered once a pass emits
// it.

#include <cstdint>
#include <map>
#include <memory>
#include <string_view>

#include "core/checking.h"
#include "core/engine/fuzzer.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "testing/alter_step.h"
#include "testing/behaviour.h"
#include "testing/properties.h"
#include "testing/reference.h"
#include "testing/subsequence.h"

namespace morph {
namespace {

proto::TransformationSequence SequenceFor(Context context, uint64_t seed) {
  return FuzzWithSeed(context, seed);
}

absl::Status Validity(const Context& context) {
  return Validate(context.module().Write(), context.target());
}

TEST(Properties, RecommendationsNameRealPasses) {
  for (const Pass& pass : Pass::All()) {
    for (std::string_view next : pass.then)
      EXPECT_NE(Pass::Named(next), nullptr) << pass.name << " recommends " << next;
  }
}

TEST(Properties, NoAnalysisGoesStale) {
  ForSeeds(26, [](Context context, uint64_t seed) {
    EXPECT_EQ(
        Fuzz(context,
             {.seed = seed, .max_steps = 200, .checks = {.analyses = true}, .donors = Donors()})
            .fault(),
        absl::OkStatus());
  });
}

TEST(Properties, VariantsAreValidAndReplayExactly) {
  ForSeeds(60, [](const Context& original, uint64_t seed) {
    Context variant = original;
    const Recording steps = Fuzz(
        variant, {.seed = seed, .strategy = static_cast<Strategy>(seed % 3), .donors = Donors()});
    EXPECT_EQ(Validity(variant), absl::OkStatus());
    EXPECT_EQ(CheckAnalyses(variant), absl::OkStatus());
    Context replayed = original;
    EXPECT_TRUE(Replay(replayed, ToSequence(steps)).value().notes.empty());
    EXPECT_TRUE(replayed.module().Write() == variant.module().Write());
  });
}

TEST(Properties, ASeedAlwaysGivesTheSameSteps) {
  ForSeeds(20, [](const Context& original, uint64_t seed) {
    EXPECT_TRUE(SequenceFor(original, seed).SerializeAsString() ==
                SequenceFor(original, seed).SerializeAsString());
  });
}

TEST(Properties, SubsequencesReplayToValidModules) {
  ForSeeds(120, [](const Context& original, uint64_t seed) {
    Random random(seed);
    const bool skip_unproven = random.Percent(70);
    Context context = original;
    ASSERT_TRUE(Replay(context, RandomSubsequence(SequenceFor(original, seed), random),
                       {.skip_unproven = skip_unproven})
                    .ok());
    EXPECT_EQ(Validity(context), absl::OkStatus());
    EXPECT_EQ(CheckAnalyses(context, skip_unproven), absl::OkStatus());
  });
}

TEST(Properties, VariantsAndSubsequencesBehaveLikeTheirOriginals) {
  EXPECT_EQ(CheckVariantsBehave(52), absl::OkStatus());
}

TEST(Properties, MutantsAndTheirSubsequencesAreDefinedAndMostDiffer) {
  int tried = 0, differing = 0;
  ForSeeds(32, [&](const Context& original, uint64_t seed) {
    const absl::StatusOr<Reference> reference = DefinedReference(original, seed);
    if (!reference.ok()) return;
    Context mutant = original;
    const proto::TransformationSequence sequence =
        ToSequence(Fuzz(mutant, {.seed = seed, .donors = Donors(), .mutate = true}));
    Random random(seed);
    EXPECT_EQ(CheckAnalyses(mutant), absl::OkStatus());
    EXPECT_EQ(CheckSequence(original, *reference, sequence), absl::OkStatus());
    EXPECT_EQ(CheckSequence(original, *reference, RandomSubsequence(sequence, random)),
              absl::OkStatus());
    ++tried;
    differing += !CheckAgrees(*reference, mutant.module()).ok();
  });
  EXPECT_GT(differing * 2, tried);
}

void CheckAltered(const Context& context, const Kind& kind, const Step& step, Random& random) {
  const std::unique_ptr<Step> altered(step.New());
  altered->CopyFrom(step);
  do {
    AlterStep(*altered, context.module().id_bound(), random);
  } while (random.Percent(25));
  const Verdict verdict = kind.CheckFully(context, *altered);
  if (verdict.is_inapplicable()) return;
  Context result = context;
  Recording recording({.validity = true, .analyses = random.Percent(25)});
  recording.Apply(result, kind, *altered, verdict, 1);
  EXPECT_EQ(recording.fault(), absl::OkStatus()) << altered->ShortDebugString();
  if (!recording.fault().ok() || verdict.level() != Verdict::Level::kApplicable ||
      !random.Percent(10))
    return;
  if (const absl::StatusOr<Reference> reference = DefinedReference(context, 1); reference.ok()) {
    EXPECT_EQ(CheckAgrees(*reference, result.module()), absl::OkStatus())
        << altered->ShortDebugString();
  }
}

TEST(Properties, AlteredStepsAreRefusedOrLeaveAValidModule) {
  // Rare kinds get as many tries as common ones, from several variants.
  constexpr int kTriesPerKind = 60;
  constexpr int kTriesPerVariant = 6;
  std::map<std::string_view, int> tries;
  ForSeeds(400, [&](const Context& original, uint64_t seed) {
    Random random(seed);
    Context context = original;
    std::map<std::string_view, int> tries_here;
    Context variant = original;
    const proto::TransformationSequence sequence =
        ToSequence(Fuzz(variant, {.seed = seed, .donors = Donors(), .mutate = random.Percent(10)}));
    for (const proto::Transformation& wrapped : sequence.transformation()) {
      const std::shared_ptr<const Step> unwrapped = Unwrap(wrapped);
      const Step& step = *unwrapped;
      const Kind& kind = *Kind::Of(step);
      while (tries[kind.name()] < kTriesPerKind && tries_here[kind.name()] < kTriesPerVariant &&
             random.Percent(60)) {
        ++tries[kind.name()];
        ++tries_here[kind.name()];
        CheckAltered(context, kind, step, random);
      }
      kind.Apply(context, step);
    }
  });
  if (HasFailure()) return;
  // Probes come from generators, and must never get into a variant.
  for (const Kind& kind : Kind::All())
    EXPECT_EQ(tries[kind.name()] > 0, kind.name() != "add_probe") << kind.name();
}

}  // namespace
}  // namespace morph
