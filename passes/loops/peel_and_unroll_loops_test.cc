#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(PeelAndUnrollLoops, EmitsEachOfItsKinds) {
  const PassRuns runs = RunPass("peel_and_unroll_loops", Fixture({.body = TwoTripLoop()}), 8);
  for (const char* kind : {"close_loop_value", "peel_loop", "unroll_loop"}) {
    EXPECT_GT(runs.Count(kind), 0) << kind;
  }
}

}  // namespace
}  // namespace morph
