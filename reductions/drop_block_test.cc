#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(
      %c = OpULessThan %bool %x %y
      OpSelectionMerge %merge None
      OpBranchConditional %c %then %merge
      %then = OpLabel
      %sum = OpIAdd %uint %x %y
      OpBranch %merge
      %merge = OpLabel
      %phi = OpPhi %uint %sum %then %x %entry
      OpStore %out %phi)"};

TEST(DropBlock, GoesAroundABlock) {
  ExpectChange({"drop_block"}, kShader, R"(
      OpSelectionMerge %merge None
      - OpBranchConditional %c %then %merge
      - %then = OpLabel
      - %sum = OpIAdd %uint %x %y
      - OpBranch %merge
      + OpBranchConditional %c %merge %merge
      %merge = OpLabel
      - %phi = OpPhi %uint %sum %then %x %entry
      - OpStore %out %phi
      + OpStore %out %x)");
}

TEST(DropBlock, ReturnsEarly) {
  ExpectChange({"drop_block", 1, "%then"}, kShader, R"(
      %then = OpLabel
      - %sum = OpIAdd %uint %x %y
      - OpBranch %merge
      + OpReturn
      %merge = OpLabel
      - %phi = OpPhi %uint %sum %then %x %entry
      - OpStore %out %phi
      + OpStore %out %x)");
}

}  // namespace
}  // namespace morph
