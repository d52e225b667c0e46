#include <cstdint>
#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AdjustFunctionControls, GivesEachInliningHintAndNoPromise) {
  Fixture shader({});
  std::set<uint32_t> controls;
  for (uint32_t steps = 1; steps <= 4; ++steps) {
    for (const Context& variant : RunPass("adjust_function_controls", shader, steps).variants) {
      controls.insert(
          variant.module().def(shader.id("%main")).word(at::OpFunction::kFunctionControl));
    }
  }
  EXPECT_THAT(controls, testing::ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace morph
