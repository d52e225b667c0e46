#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddDeadSwitchCases, HidesAConstantSelector) {
  const PassRuns runs = RunPass("add_dead_switch_cases",
                                Fixture({.body = ThreeWaySwitch("1 %one 2 %two", "%uint_2")}), 60);
  for (const char* kind : {"add_dead_switch_case", "wrap_operand_in_opaque_identity"}) {
    EXPECT_GT(runs.Count(kind), 0) << kind;
  }
}

}  // namespace
}  // namespace morph
