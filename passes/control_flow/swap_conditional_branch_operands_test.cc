#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(SwapConditionalBranchOperands, NegatesConditions) {
  const PassRuns runs =
      RunPass("swap_conditional_branch_operands", Fixture({.body = TwoTripLoop(IfElse({}))}));
  EXPECT_FALSE(runs.Added(Op::OpLogicalNot).empty());
}

}  // namespace
}  // namespace morph
