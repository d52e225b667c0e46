#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(DropBlock, GoesAroundABlock) {
  ExpectChange({"drop_block"}, kSelection, R"(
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
  ExpectChange({"drop_block", 1, "%then"}, kSelection, R"(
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
