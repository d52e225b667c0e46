#include <string_view>

#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

constexpr std::string_view kBySelect =
    "replace_branch_with_switch { header_id: %entry selector_fresh_id: %new }";
constexpr std::string_view kByValue = "replace_branch_with_switch { header_id: %entry }";

TEST(ReplaceBranchWithSwitch, SwitchesOnAnyCondition) {
  Fixture shader({.body = IfElse({.yes = "OpStore %out %x"})});
  EXPECT_THAT(shader.Check(kByValue), IsInapplicable("does not compare"));
  EXPECT_THAT(shader.Apply(kBySelect), testing::HasSubstr("+ OpSwitch %new %no 1 %yes"));
}

TEST(ReplaceBranchWithSwitch, SwitchesOnAComparedValue) {
  Fixture shader({.body = IfElse({.header = "%test = OpINotEqual %bool %x %uint_2",
                                  .yes = "OpStore %out %x",
                                  .condition = "%test"})});
  EXPECT_THAT(shader.Apply(kByValue), testing::HasSubstr("+ OpSwitch %x %yes 2 %no"));
}

TEST(ReplaceBranchWithSwitch, KeepsInvocationsTogether) {
  Fixture shader({.body = IfElse({.header = "%test = OpIEqual %bool %x %uint_2",
                                  .no = "OpControlBarrier %uint_2 %uint_2 %uint_0",
                                  .condition = "%test"})});
  EXPECT_THAT(shader.Check(kByValue), IsUnproven("diverge"));
  EXPECT_THAT(shader.Check(kBySelect), IsApplicable());
}

TEST(ReplaceBranchWithSwitch, DoesNotCaptureABreak) {
  Fixture shader({.body = R"(OpSelectionMerge %end None
                             OpSwitch %x %header
                             %header = OpLabel
                             OpSelectionMerge %join None
                             OpBranchConditional %true %yes %join
                             %yes = OpLabel
                             OpBranch %end
                             %join = OpLabel
                             OpBranch %end
                             %end = OpLabel)"});
  EXPECT_THAT(
      shader.Check("replace_branch_with_switch { header_id: %header selector_fresh_id: %new }"),
      IsInapplicable("breaks out"));
}

}  // namespace
}  // namespace morph
