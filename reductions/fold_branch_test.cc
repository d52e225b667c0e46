#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(FoldBranch, TakesTheFirstTarget) {
  ExpectChange({"fold_branch"}, kSelection, R"(
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %c = OpULessThan %bool %x %y
      - OpSelectionMerge %merge None
      - OpBranchConditional %c %then %merge
      + OpBranch %then
      %merge = OpLabel
      - %phi = OpPhi %uint %sum %then %x %entry
      - OpStore %out %phi
      + OpStore %out %sum)");
}

TEST(FoldBranch, TakesTheWayOfTheReferenceRun) {
  ExpectChange({"fold_branch", 0, "", {{"%c", {0}}}}, kSelection, R"(
      %uint_0 = OpConstant %uint 0
      - %uint_1 = OpConstant %uint 1
      %x = OpLoad %uint %in_x
      - %in_y = OpAccessChain %buffer_uint %buffer %uint_1
      - %y = OpLoad %uint %in_y
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %c = OpULessThan %bool %x %y
      - OpSelectionMerge %merge None
      - OpBranchConditional %c %then %merge
      - %then = OpLabel
      - %sum = OpIAdd %uint %x %y
      %merge = OpLabel
      - %phi = OpPhi %uint %sum %then %x %entry
      - OpStore %out %phi
      + OpStore %out %x)");
}

}  // namespace
}  // namespace morph
