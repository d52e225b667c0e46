#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(WrapRegionsInSelections, WrapsEvenASingleBlock) {
  EXPECT_GT(RunPass("wrap_regions_in_selections", Fixture(EmptyKernel()))
                .Count("wrap_region_in_selection"),
            0);
}

TEST(WrapRegionsInSelections, WrapsInVersion16) {
  const Fixture shader({.body = TwoTripLoop(IfElse({})), .version = Version(1, 6)});
  EXPECT_GT(RunPass("wrap_regions_in_selections", shader).Count("wrap_region_in_selection"), 0);
}

}  // namespace
}  // namespace morph
