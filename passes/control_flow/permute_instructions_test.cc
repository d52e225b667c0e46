#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(PermuteInstructions, MovesIndependentInstructions) {
  const Fixture shader(
      {.body = "OpStore %in_x %y\n%again = OpLoad %uint %in_x\nOpStore %out %again"});
  EXPECT_GT(RunPass("permute_instructions", shader).Count("move_instruction_down"), 0);
}

}  // namespace
}  // namespace morph
