#include <cstdint>
#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AdjustSelectionControls, GivesEachHint) {
  Fixture shader({.body = "OpSelectionMerge %end None\nOpSwitch %x %end\n%end = OpLabel"});
  std::set<uint32_t> controls;
  for (uint32_t steps = 1; steps <= 4; ++steps) {
    for (const Context& variant : RunPass("adjust_selection_controls", shader, steps).variants) {
      controls.insert(variant.module()
                          .block(shader.id("%entry"))
                          .merge()
                          .word(at::OpSelectionMerge::kSelectionControl));
    }
  }
  EXPECT_THAT(controls, testing::ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace morph
