#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(MergeBlocks, MergesWhatItCan) {
  const PassRuns runs = RunPass(
      "merge_blocks", Fixture({.body = TwoTripLoop("OpBranch %more_body\n%more_body = OpLabel")}));
  EXPECT_GT(runs.Count("merge_blocks"), 0);
  EXPECT_THAT(RunPass("merge_blocks", Fixture({.body = IfElse({})})).kinds, testing::IsEmpty());
}

}  // namespace
}  // namespace morph
