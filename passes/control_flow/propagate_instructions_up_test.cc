#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(PropagateInstructionsUp, CopiesIntoPredecessors) {
  const Fixture shader({.body = TwoTripLoop(IfElse(
                            {.join = "%product = OpIMul %uint %x %i\nOpStore %in_x %product"}))});
  const PassRuns runs = RunPass("propagate_instructions_up", shader);
  EXPECT_FALSE(runs.Added(Op::OpIMul).empty());
}

}  // namespace
}  // namespace morph
