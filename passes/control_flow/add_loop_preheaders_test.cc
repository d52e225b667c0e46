#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddLoopPreheaders, NeedsALoop) {
  EXPECT_GT(
      RunPass("add_loop_preheaders", Fixture({.body = TwoTripLoop()})).Count("add_loop_preheader"),
      0);
  EXPECT_THAT(RunPass("add_loop_preheaders", Fixture({.body = IfElse({})})).kinds,
              testing::IsEmpty());
}

}  // namespace
}  // namespace morph
