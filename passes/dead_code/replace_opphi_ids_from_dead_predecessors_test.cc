#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ReplaceOpPhiIdsFromDeadPredecessors, NeedsADeadBlock) {
  Fixture shader({.body = R"(
      OpSelectionMerge %end None
      OpBranchConditional %false %dead %end
      %dead = OpLabel
      %sum = OpIAdd %uint %x %y
      OpBranch %end
      %end = OpLabel
      %phi = OpPhi %uint %x %entry %y %dead
      OpStore %out %phi)"});
  EXPECT_THAT(RunPass("replace_opphi_ids_from_dead_predecessors", shader).kinds,
              testing::IsEmpty());
  EXPECT_GT(RunPass("replace_opphi_ids_from_dead_predecessors", shader.GivenDead("%dead"))
                .Count("replace_opphi_id_from_dead_predecessor"),
            0);
}

}  // namespace
}  // namespace morph
