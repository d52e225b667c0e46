#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(DropConstruct, DropsASelection) {
  ExpectChange({"drop_construct"}, kSelection, R"(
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

TEST(DropConstruct, DropsALoopAndSparesItsCode) {
  ExpectChange({"drop_construct", 1}, kLoop, R"(
      %loop = OpLabel
      - %i = OpPhi %uint %x %entry %next %body
      - %c = OpULessThan %bool %i %y
      - OpLoopMerge %merge %body None
      - OpBranchConditional %c %body %merge
      - %body = OpLabel
      - %next = OpIAdd %uint %i %uint_1
      - OpBranch %loop
      + %c = OpULessThan %bool %x %y
      + %next = OpIAdd %uint %x %uint_1
      + OpBranch %merge
      %merge = OpLabel
      - OpStore %out %i
      + OpStore %out %x)");
}

}  // namespace
}  // namespace morph
