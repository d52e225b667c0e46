#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddDeadSynchronization, AddsBothToDeadBlocks) {
  Fixture shader({.body = IfElse({.condition = "%false"})});
  const PassRuns runs = RunPass("add_dead_synchronization", shader.GivenDead("%yes"));
  EXPECT_GT(runs.Count("add_dead_barrier"), 0);
  EXPECT_GT(runs.Count("add_dead_atomic"), 0);
}

}  // namespace
}  // namespace morph
