#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(MergeBlocks, JoinsAChainAndKeepsPhisRight) {
  const ShaderText shader = {.body = R"(
      OpBranch %a
      %a = OpLabel
      OpBranch %b
      %b = OpLabel
      %c = OpULessThan %bool %x %y
      OpSelectionMerge %merge None
      OpBranchConditional %c %then %merge
      %then = OpLabel
      %sum = OpIAdd %uint %x %y
      OpBranch %merge
      %merge = OpLabel
      %phi = OpPhi %uint %sum %then %x %b
      OpStore %out %phi)"};
  ExpectChange({"merge_blocks"}, shader, R"(
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - OpBranch %a
      - %a = OpLabel
      - OpBranch %b
      - %b = OpLabel
      %merge = OpLabel
      - %phi = OpPhi %uint %sum %then %x %b
      + %phi = OpPhi %uint %sum %then %x %entry)");
}

}  // namespace
}  // namespace morph
