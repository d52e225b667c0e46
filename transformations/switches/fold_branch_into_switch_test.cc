#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr std::string_view kStep = "fold_branch_into_switch { header_id: %entry }";

Fixture Shader(std::string_view test, std::string_view before = "") {
  return Fixture({.variables = "%local = OpVariable %ptr_uint Function",
                  .body = absl::Substitute(R"(OpStore %local %x
                    %older = OpLoad %uint %local
                    OpStore %local %y
                    %first = OpLoad %uint %local
                    $1
                    OpSelectionMerge %join None
                    OpSwitch %first %rest 1 %join
                    %rest = OpLabel
                    $0
                    OpSelectionMerge %inner None
                    OpBranchConditional %test %yes %inner
                    %yes = OpLabel
                    %sum = OpIAdd %uint %x %y
                    OpBranch %inner
                    %inner = OpLabel
                    %either = OpPhi %uint %sum %yes %y %rest
                    OpBranch %join
                    %join = OpLabel
                    %result = OpPhi %uint %x %entry %either %inner
                    OpStore %out %result)",
                                           test, before)});
}

constexpr std::string_view kReload =
    "%again = OpLoad %uint %local \n %test = OpIEqual %bool %again %uint_2";

TEST(FoldBranchIntoSwitch, AddsTheCaseAndKeepsThePhis) {
  EXPECT_THAT(Shader("%test = OpIEqual %bool %first %uint_2").Apply(kStep),
              testing::AllOf(testing::HasSubstr("+ OpSwitch %first %rest 1 %join 2 %yes"),
                             testing::HasSubstr("+ %either = OpPhi %uint %y %rest"),
                             testing::HasSubstr("%either %inner %sum %yes")));
}

TEST(FoldBranchIntoSwitch, SeesThroughASecondLoadUnlessAStoreComesBetween) {
  EXPECT_THAT(Shader(kReload).Check(kStep), IsApplicable());
  EXPECT_THAT(Shader(kReload, "OpStore %local %y").Check(kStep), IsInapplicable("does more"));
}

TEST(FoldBranchIntoSwitch, LetsCodeFollowOnlyIfTheArmBreaks) {
  const auto ending_at = [](std::string_view target) {
    return Fixture({.body = absl::Substitute(R"(OpSelectionMerge %join None
                    OpSwitch %x %rest
                    %rest = OpLabel
                    %test = OpIEqual %bool %x %uint_2
                    OpSelectionMerge %inner None
                    OpBranchConditional %test %yes %inner
                    %yes = OpLabel
                    OpBranch $0
                    %inner = OpLabel
                    OpStore %out %y
                    OpBranch %join
                    %join = OpLabel)",
                                             target)});
  };
  EXPECT_THAT(ending_at("%inner").Check(kStep), IsInapplicable("inner merge block"));
  EXPECT_THAT(ending_at("%join").Apply(kStep), testing::HasSubstr("+ OpSwitch %x %rest 2 %yes"));
}

TEST(FoldBranchIntoSwitch, KeepsASelectionThatTheOtherArmBreaksOutOf) {
  Fixture shader({.body = R"(OpSelectionMerge %join None
                             OpSwitch %x %rest 1 %join
                             %rest = OpLabel
                             %test = OpIEqual %bool %x %uint_2
                             OpSelectionMerge %inner None
                             OpBranchConditional %test %yes %no
                             %yes = OpLabel
                             OpBranch %inner
                             %no = OpLabel
                             OpBranchConditional %false %inner %on
                             %on = OpLabel
                             OpBranch %inner
                             %inner = OpLabel
                             OpBranch %join
                             %join = OpLabel)"});
  EXPECT_THAT(shader.Check(kStep), IsInapplicable("end plainly"));
}

TEST(FoldBranchIntoSwitch, NeedsANewCaseOfTheSameValue) {
  EXPECT_THAT(Shader("%test = OpIEqual %bool %y %uint_2").Check(kStep),
              IsUnproven("of the selector"));
  EXPECT_THAT(Shader("%test = OpIEqual %bool %older %uint_2").Check(kStep),
              IsUnproven("of the selector"));
  EXPECT_THAT(Shader("%test = OpIEqual %bool %first %uint_1").Check(kStep),
              IsInapplicable("new case"));
}

}  // namespace
}  // namespace morph
