#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ReplaceBranchesFromDeadBlocksWithExits, LeavesInEveryWay) {
  Fixture shader({.body = R"(
      OpSelectionMerge %end None
      OpBranchConditional %false %dead %end
      %dead = OpLabel
      %sum = OpIAdd %uint %x %y
      OpBranch %end
      %end = OpLabel
      %phi = OpPhi %uint %x %entry %y %dead
      OpStore %out %phi)",
                  .is_fragment = true});
  EXPECT_THAT(RunPass("replace_branches_from_dead_blocks_with_exits", shader).kinds,
              testing::IsEmpty());
  std::set<Op> exits;
  const PassRuns runs =
      RunPass("replace_branches_from_dead_blocks_with_exits", shader.GivenDead("%dead"));
  for (const Context& variant : runs.variants) {
    exits.insert(variant.module().block(shader.id("%dead")).terminator().opcode());
  }
  EXPECT_THAT(exits, testing::IsSupersetOf({Op::OpKill, Op::OpReturn, Op::OpUnreachable}));
}

}  // namespace
}  // namespace morph
