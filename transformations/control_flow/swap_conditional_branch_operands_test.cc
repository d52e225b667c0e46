#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Swap(std::string_view branch) {
  return absl::StrCat("swap_conditional_branch_operands { instruction_descriptor ", branch,
                      " fresh_id: %new }");
}

constexpr ShaderText kShader = {.body = R"(%less = OpULessThan %bool %x %y
                                           OpSelectionMerge %join None
                                           OpBranchConditional %less %yes %join 1 9
                                           %yes = OpLabel
                                           OpStore %out %x
                                           OpBranch %join
                                           %join = OpLabel)"};

TEST(SwapConditionalBranchOperands, SwapsLabelsAndWeights) {
  EXPECT_THAT(Fixture(kShader).Apply(Swap("@OpBranchConditional")),
              Changes(R"(  %less = OpULessThan %bool %x %y
                         + %new = OpLogicalNot %bool %less
                           OpSelectionMerge %join None
                         - OpBranchConditional %less %yes %join 1 9
                         + OpBranchConditional %new %join %yes 9 1)"));
}

TEST(SwapConditionalBranchOperands, NeedsAConditionalBranch) {
  EXPECT_THAT(Fixture(kShader).Check(Swap("@OpBranch")),
              IsInapplicable("not an OpBranchConditional"));
}

}  // namespace
}  // namespace morph
