#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ReplaceSwitchesWithIfChains, DeclaresTheCases) {
  EXPECT_GT(RunPass("replace_switches_with_if_chains",
                    Fixture({.body = ThreeWaySwitch("1 %one 9 %two")}), 60)
                .Count("replace_switch_with_if_chain"),
            0);
}

}  // namespace
}  // namespace morph
