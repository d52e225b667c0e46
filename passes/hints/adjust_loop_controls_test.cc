#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

// Every flag that some variant gives a loop with that many trips.
uint32_t FlagsGiven(int trips, uint32_t minor) {
  const std::string globals = absl::StrCat("%trips = OpConstant %uint ", trips);
  Fixture shader({.globals = globals,
                  .body = R"(OpBranch %loop
                             %loop = OpLabel
                             %i = OpPhi %uint %uint_0 %entry %next %loop
                             %next = OpIAdd %uint %i %uint_1
                             %again = OpULessThan %bool %next %trips
                             OpLoopMerge %end %loop None
                             OpBranchConditional %again %loop %end
                             %end = OpLabel)",
                  .version = Version(1, minor)});
  uint32_t flags = 0;
  for (uint32_t steps = 1; steps <= 4; ++steps) {
    for (const Context& variant : RunPass("adjust_loop_controls", shader, steps).variants) {
      flags |=
          variant.module().block(shader.id("%loop")).merge().word(at::OpLoopMerge::kLoopControl);
    }
  }
  return flags;
}

TEST(AdjustLoopControls, GivesTheHintsThatTheVersionHas) {
  EXPECT_EQ(FlagsGiven(4, 3), 0x3u);
  EXPECT_EQ(FlagsGiven(4, 4), 0x183u);
}

TEST(AdjustLoopControls, NeverAsksToUnrollALongLoop) { EXPECT_EQ(FlagsGiven(1000, 4), 0x182u); }

}  // namespace
}  // namespace morph
