// The framework, with every generator linked in.

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "core/profile/checker.h"
#include "core/profile/profiles.h"
#include "generator/program.h"
#include "generator/settings.h"
#include "generator/soundness.h"
#include "generator/tally.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::generator {
namespace {

using testing::HasSubstr;

TEST(Program, IsSoundWithAnyMixOfGeneratorsAndAnyHalfOfItsProbes) {
  for (uint64_t seed = 0; seed < 120; ++seed) {
    const Freedoms freedoms = seed % 2 == 0 ? Freedoms::OfOptimizer() : Freedoms();
    const Program program({.seed = seed, .support = {freedoms}, .size = 1000});
    EXPECT_EQ(CheckProgram(program), absl::OkStatus()) << "seed " << seed;
    Selection half = program.all();
    Random random(seed);
    std::erase_if(half, [&](uint32_t) { return random.Coin(); });
    EXPECT_EQ(ExpectedResults(program.Inputs(half), freedoms).status(), absl::OkStatus())
        << "seed " << seed;
  }
}

TEST(Program, DependsOnlyOnItsOptions) {
  const auto words = [](uint64_t seed) {
    const Program program({.seed = seed, .size = 500});
    return program.Link(program.all());
  };
  EXPECT_EQ(words(3), words(3));
  EXPECT_NE(words(3), words(4));
}

TEST(Program, KnowsWhichProbeWritesEachByte) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Program program({.seed = seed, .size = 300});
    for (uint32_t probe : program.all()) {
      const TestCase input = program.Inputs({probe})[0];
      const Outcome outcome = ExpectedResults({input}, {}).value()[0];
      for (const Descriptor& bound : input.descriptors) {
        const Bytes &before = input.resources[bound.resource].bytes,
                    &after = outcome.outputs[bound.resource].bytes;
        for (size_t byte = 0; byte < before.size(); ++byte) {
          if (before[byte] != after[byte])
            ASSERT_EQ(program.WriterOf(input, bound.resource, byte), probe);
        }
      }
    }
  }
}

TEST(Soundness, NamesWhatIsUndefined) {
  static constexpr Generator kReckless = {
      .name = "reckless", .summary = "", .family = "", .generate = [](ProbeBuilder& b) {
        const Inst zero = b.HiddenBelow(b.Uint(), 1);
        b.Observe(b.Binary(Op::OpUDiv, zero, zero));
        return true;
      }};
  EXPECT_THAT(CheckProgram(Program({.generators = {&kReckless}, .size = 20})).message(),
              testing::AllOf(HasSubstr("probe 0, from reckless"), HasSubstr("division by zero")));
}

TEST(Settings, KeepAvoidedCapabilitiesOutWithThoseThatNeedThem) {
  proto::ProgramSettings settings;
  settings.add_avoided("Int64");
  settings.set_size(1);
  ProgramOptions options = OptionsOf(settings, {}).value();
  std::set<spv::Capability> seen;
  for (options.seed = 0; options.seed < 50; ++options.seed) {
    const Program program(options);
    seen.insert(program.features().capabilities.begin(), program.features().capabilities.end());
  }
  EXPECT_TRUE(seen.contains(spv::Capability::Int16));
  EXPECT_FALSE(seen.contains(spv::Capability::Int64) ||
               seen.contains(spv::Capability::Int64Atomics));
  settings.add_generators("subgroup_rules");
  EXPECT_THAT(OptionsOf(settings, {}).status().message(), HasSubstr("only for optimisers"));
  settings.add_generators("pears");
  EXPECT_THAT(OptionsOf(settings, {}).status().message(),
              testing::AllOf(HasSubstr("'pears'"), HasSubstr("pairs")));
}

TEST(Settings, KeepProgramsWithinAProfileAndSound) {
  proto::ProgramSettings settings;
  settings.set_size(200);
  for (const proto::Profile& profile : {WebGpuProfile(), Vulkan11Profile()}) {
    ProgramOptions options = OptionsOf(settings, {}, {profile}).value();
    for (options.seed = 0; options.seed < 30; ++options.seed) {
      const Program program(options);
      EXPECT_FALSE(program.probes().empty());
      EXPECT_EQ(WhyOutside({profile}, program.Link(program.all())).value(), "");
      EXPECT_EQ(CheckProgram(program), absl::OkStatus());
    }
  }
  settings.add_generators("variable_pointers");
  EXPECT_THAT(OptionsOf(settings, {}, {WebGpuProfile()}).status().message(),
              HasSubstr("webgpu refuses all that the generator variable_pointers makes"));
}

TEST(Tally, CountsEachAimOnceOverShards) {
  const Generator* const pairs = Generator::Named("pairs");
  Tally one, other;
  Count({{pairs, 3}, {pairs, 3}, {Generator::Named("swaps"), {}}, {pairs, 900}}, one);
  Count({{Generator::Named("aliases"), {}}, {pairs, 900}, {pairs, 901}}, other);
  Merge(other, one);
  ASSERT_EQ(one.size(), 3);
  EXPECT_EQ(one[1].probes(), 5);
  EXPECT_THAT(DescribeAims(one[1]), testing::StartsWith("pairs: tried 3 of "));
}

}  // namespace
}  // namespace morph::generator
