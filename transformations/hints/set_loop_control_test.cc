#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

Fixture Loop(std::string_view control, uint32_t minor = 4, std::string_view capabilities = "") {
  const std::string body = absl::Substitute(R"(OpBranch %loop
                                               %loop = OpLabel
                                               OpLoopMerge %end %loop $0
                                               OpBranchConditional %false %loop %end
                                               %end = OpLabel)",
                                            control);
  return Fixture({.capabilities = capabilities, .body = body, .version = Version(1, minor)});
}

std::string Set(int control, std::string_view block = "%loop") {
  return absl::Substitute(
      "set_loop_control { block_id: $0 loop_control: $1 peel_count: 5 partial_count: 6 }", block,
      control);
}

TEST(SetLoopControl, KeepsEachArgumentWithItsFlag) {
  EXPECT_THAT(Loop("MinIterations|MaxIterations|PeelCount 0 8 1").Apply(Set(0x1A1)), Changes(R"(
        %loop = OpLabel
      - OpLoopMerge %end %loop MinIterations|MaxIterations|PeelCount 0 8 1
      + OpLoopMerge %end %loop Unroll|MaxIterations|PeelCount|PartialCount 8 5 6)"));
}

TEST(SetLoopControl, KeepsOrDropsTheFlagsOfExtensionsTogether) {
  Fixture shader =
      Loop("PeelCount|InitiationIntervalINTEL|MaxConcurrencyINTEL 1 7 9", 4,
           "OpCapability FPGALoopControlsINTEL\nOpExtension \"SPV_INTEL_fpga_loop_controls\"");
  EXPECT_THAT(shader.Check(Set(0x10000)), IsInapplicable("all stay or all go"));
  EXPECT_THAT(shader.Apply(Set(0x30100)), testing::EndsWith(" 6 7 9\n"));
  EXPECT_THAT(shader.Apply(Set(2)), testing::EndsWith("%loop DontUnroll\n"));
}

TEST(SetLoopControl, MakesNoNewPromise) {
  EXPECT_THAT(Loop("None").Check(Set(4)), IsUnproven("adds a promise"));
  EXPECT_THAT(Loop("None").Check(Set(0x20)), IsInapplicable("argument is unknown"));
}

TEST(SetLoopControl, NeedsALoopAndALegalMask) {
  EXPECT_THAT(Loop("None").Check(Set(1, "%entry")), IsInapplicable("does not head a loop"));
  EXPECT_THAT(Loop("None").Check(Set(3)), IsInapplicable("both to unroll and not to"));
  EXPECT_THAT(Loop("None").Check(Set(0x82)), IsInapplicable("both to unroll and not to"));
  EXPECT_THAT(Loop("None", 3).Check(Set(0x80)), IsInapplicable("SPIR-V 1.4"));
}

}  // namespace
}  // namespace morph
