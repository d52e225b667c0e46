#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(PropagateInstructionsDown, JoinsTheCopiesWithAPhi) {
  const Fixture shader({.body = IfElse({.header = "%product = OpIMul %uint %x %y",
                                        .join = "OpStore %out %product"})});
  const PassRuns runs = RunPass("propagate_instructions_down", shader);
  EXPECT_FALSE(runs.Added(Op::OpPhi).empty());
}

}  // namespace
}  // namespace morph
