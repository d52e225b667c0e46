#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ReplaceOpSelectsWithConditionalBranches, SplitsTheBlockFirst) {
  const Fixture shader({.body = "%less = OpULessThan %bool %x %y\n%min = OpSelect %uint %less %x "
                                "%y\nOpStore %out %min"});
  const PassRuns runs = RunPass("replace_opselects_with_conditional_branches", shader);
  EXPECT_GT(runs.Count("split_block"), 0);
  EXPECT_EQ(runs.Count("replace_opselect_with_conditional_branch"), runs.Count("split_block"));
}

}  // namespace
}  // namespace morph
