#include "campaign/tester.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "campaign/targets/fake_stage.h"
#include "core/profile/checker.h"
#include "core/profile/profiles.h"
#include "examples/bundled.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

using testing::HasSubstr;

proto::Profile Refusing(std::string_view instruction) {
  proto::Profile profile;
  profile.add_refused_instructions(instruction);
  return profile;
}

class TesterWithLimits : public testing::Test {
 protected:
  TesterWithLimits() {
    originals_.push_back(Original::Create("divides", ComputeModule(R"(
        layout(binding = 0) buffer B { uint a, b, r; };
        void main() { r = a / (b | 1u); })"))
                             .value());
    settings_.mutable_program_settings()->set_size(100);
    settings_.mutable_fuzz_settings()->set_max_transformations(150);
    settings_.mutable_limits()->set_milliseconds(10'000);
  }

  // It keeps the modules that it is given.
  void AddTarget(const std::vector<proto::Profile>& limits) {
    settings_.add_targets();
    const size_t index = given_.size();
    given_.emplace_back();
    const auto keep = [this, index](const StageInput& input) {
      given_[index].emplace_back(input.words.begin(), input.words.end());
      return StageOutput();
    };
    targets_.emplace_back(std::make_unique<FakeStage>(Product::kNothing, keep),
                          Profile{Freedoms(), limits});
  }

  absl::StatusOr<TestResult> Run(proto::Source source, uint64_t count) {
    settings_.clear_sources();
    settings_.add_sources(source);
    const Sources sources(originals_, donors_, settings_);
    Tester tester(sources, settings_, /*continues_after_device_loss=*/true);
    for (uint64_t number = 1; number < count; ++number) {
      EXPECT_EQ(tester.Run(number, targets_).status(), absl::OkStatus());
    }
    return tester.Run(0, targets_);
  }

  int CountOutside(size_t target, const proto::Profile& profile) const {
    int count = 0;
    for (const Words& words : given_[target]) count += !WhyOutside({profile}, words)->empty();
    return count;
  }

  Originals originals_;
  const std::vector<Module> donors_ = BundledDonors();
  proto::Summary settings_;
  Targets targets_;
  std::vector<std::vector<Words>> given_;
};

TEST_F(TesterWithLimits, GivesEachTargetTestsOfItsOwnFromEverySource) {
  const proto::Profile no_sums = Refusing("OpIAdd");
  AddTarget({WebGpuProfile()});
  AddTarget({no_sums, Vulkan11Profile()});
  for (proto::Source source : {proto::VARIANTS, proto::MUTANTS, proto::PROGRAMS}) {
    SCOPED_TRACE(proto::Source_Name(source));
    given_.assign(2, {});
    ASSERT_TRUE(Run(source, 20).ok());
    // The original or the empty shader comes first.
    EXPECT_EQ(given_[0].size(), 21);
    EXPECT_EQ(given_[1].size(), 21);
    EXPECT_EQ(CountOutside(0, WebGpuProfile()), 0);
    EXPECT_EQ(CountOutside(1, no_sums) + CountOutside(1, Vulkan11Profile()), 0);
    EXPECT_GT(CountOutside(0, no_sums), 0);
    EXPECT_GT(CountOutside(1, WebGpuProfile()), 0);
  }
}

TEST_F(TesterWithLimits, KeepsAnOriginalFromATargetThatRefusesIt) {
  AddTarget({Refusing("OpUDiv")});
  AddTarget({});
  const TestResult result = Run(proto::VARIANTS, 1).value();
  EXPECT_THAT(given_[0], testing::IsEmpty());
  EXPECT_EQ(result.targets[0].original.shortfall(), "the profile refuses OpUDiv");
  EXPECT_THAT(result.targets[0].shortfall, HasSubstr("refuses OpUDiv"));
  EXPECT_EQ(given_[1].size(), 2);
}

TEST_F(TesterWithLimits, ATargetIsNotGivenWhatReductionTakesOutOfItsLimits) {
  AddTarget({Refusing("OpUDiv")});
  const StageOutput output = targets_[0].Run({originals_[0]->origin().words}).value().at(0);
  EXPECT_TRUE(output.is_unsupported);
  EXPECT_THAT(output.ending, HasSubstr("refuses OpUDiv"));
  EXPECT_THAT(given_[0], testing::IsEmpty());
}

TEST_F(TesterWithLimits, FailsIfAProfileLeavesNoProgram) {
  AddTarget({Refusing("OpReturn")});
  EXPECT_THAT(Run(proto::PROGRAMS, 1).status().message(),
              testing::AllOf(HasSubstr("no generated program"), HasSubstr("OpReturn")));
}

TEST_F(TesterWithLimits, StartsFromAFragmentShaderIfAProfileHasNoOtherStage) {
  proto::Profile fragments;
  fragments.add_stages("Fragment");
  AddTarget({fragments});
  ASSERT_TRUE(Run(proto::PROGRAMS, 3).ok());
  EXPECT_EQ(given_[0].size(), 4);
  EXPECT_EQ(CountOutside(0, fragments), 0);
}

TEST_F(TesterWithLimits, ObeysTheSettingsForVariants) {
  AddTarget({});
  proto::FuzzSettings& fuzz = *settings_.mutable_fuzz_settings();
  fuzz.set_keeps_within_wgsl(true);
  ASSERT_TRUE(Run(proto::VARIANTS, 20).ok());
  EXPECT_EQ(CountOutside(0, WgslVariantsProfile()), 0);

  fuzz.add_passes("split_blocks");
  fuzz.set_max_transformations(2);
  EXPECT_THAT(Run(proto::VARIANTS, 1)->passes, testing::ElementsAre("split_blocks"));
  // Each split adds a label and a branch.
  EXPECT_EQ(given_[0].back().size(), given_[0].front().size() + size_t{2} * 4);

  fuzz.add_passes("split_bocks");
  EXPECT_THAT(Run(proto::VARIANTS, 1).status().message(), HasSubstr("'split_bocks'"));
}

}  // namespace
}  // namespace morph::campaign
