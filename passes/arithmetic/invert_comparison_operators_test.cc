#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(InvertComparisonOperators, InvertsAgainAndAgain) {
  const PassRuns runs = RunPass("invert_comparison_operators", Fixture({.body = R"(
      %less = OpULessThan %bool %x %y
      OpSelectionMerge %end None
      OpBranchConditional %less %then %else
      %then = OpLabel
      %copy = OpCopyObject %uint %x
      OpBranch %end
      %else = OpLabel
      OpBranch %end
      %end = OpLabel
      OpStore %out %x)"}),
                                3);
  EXPECT_THAT(runs.Added(Op::OpUGreaterThanEqual), testing::Not(testing::IsEmpty()));
  EXPECT_THAT(runs.Added(Op::OpLogicalNot), testing::Not(testing::IsEmpty()));
}

}  // namespace
}  // namespace morph
