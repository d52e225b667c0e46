#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(PermuteSwitchCases, SwapsCases) {
  EXPECT_GT(RunPass("permute_switch_cases", Fixture({.body = ThreeWaySwitch()}), 60)
                .Count("swap_switch_cases"),
            0);
}

}  // namespace
}  // namespace morph
