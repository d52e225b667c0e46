#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "core/ir/decorations.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

std::string Down(std::string_view more = "phi_fresh_id: %phi", std::string_view block = "%entry") {
  return absl::Substitute(R"(propagate_instruction_down { block_id: $0 $1
      successor_id_to_fresh_id { first: %yes second: %one }
      successor_id_to_fresh_id { first: %no second: %other }
      successor_id_to_fresh_id { first: %join second: %late } })",
                          block, more);
}

std::string Body(std::string_view moved = "%moved = OpIAdd %uint %x %y") {
  return IfElse({.header = moved, .yes = "OpStore %in_x %moved", .join = "OpStore %out %moved"});
}

TEST(PropagateInstructionDown, GivesEachUseTheCopyOrPhiAboveIt) {
  EXPECT_THAT(Fixture({.body = Body()}).Apply(Down()), Changes(R"(  %less = OpULessThan %bool %x %y
                         - %moved = OpIAdd %uint %x %y
                           %yes = OpLabel
                         - OpStore %in_x %moved
                         + %one = OpIAdd %uint %x %y
                         + OpStore %in_x %one
                           %no = OpLabel
                         + %other = OpIAdd %uint %x %y
                           %join = OpLabel
                         - OpStore %out %moved
                         + %phi = OpPhi %uint %one %yes %other %no
                         + OpStore %out %phi)"));
}

TEST(PropagateInstructionDown, HandsOnSynonymsAndDecorations) {
  Fixture copy({.body = Body("%moved = OpCopyObject %uint %x")});
  copy.GivenSynonyms("%moved", "%x").Apply(Down());
  EXPECT_TRUE(copy.AreSynonyms("%one", "%x"));
  EXPECT_TRUE(copy.AreSynonyms("%phi", "%x"));
  Fixture relaxed({.annotations = "OpDecorate %moved RelaxedPrecision", .body = Body()});
  relaxed.Apply(Down());
  EXPECT_TRUE(HasDecoration(relaxed["%other"], spv::Decoration::RelaxedPrecision));
}

TEST(PropagateInstructionDown, PutsNoOperationsDecorationOnAPhi) {
  EXPECT_THAT(
      Fixture({.annotations = "OpDecorate %moved NoContraction", .body = Body()}).Check(Down()),
      IsUnproven("does not suit a phi"));
}

TEST(PropagateInstructionDown, NeedsACopyAboveEveryUse) {
  Fixture shader({.body = Body()});
  EXPECT_THAT(shader.Check(Down("")), IsInapplicable("no copy would dominate"));
  EXPECT_THAT(shader.Check(Down("result_id: %less")), IsInapplicable("no such instruction"));
  EXPECT_THAT(shader.Check(Down("", "%absent")), IsInapplicable("block is missing"));
  EXPECT_THAT(shader.Check("propagate_instruction_down { block_id: %entry }"),
              IsInapplicable("no fresh id"));
}

TEST(PropagateInstructionDown, LeavesAnArmOnlyIfThatIsSafe) {
  const auto check = [](std::string_view arm) {
    return Fixture({.body = IfElse({.yes = arm})}).Check(Down("", "%yes"));
  };
  EXPECT_THAT(check("%q = OpIAdd %uint %x %y"), IsApplicable());
  EXPECT_THAT(check("%q = OpUDiv %uint %x %y"), IsUnproven("not safe"));
  EXPECT_THAT(check("%l = OpLoad %uint %out\n%q = OpIAdd %uint %l %y"),
              IsInapplicable("no successor can take"));
}

TEST(PropagateInstructionDown, NeverFollowsABackEdgeToThePhisThatItUses) {
  Fixture shader({.body = TwoTripLoop()});
  EXPECT_THAT(shader.Check(Down("", "%latch")), IsInapplicable("no successor can take"));
}

TEST(PropagateInstructionDown, NeverSplitsAnIrrelevantValueInTwo) {
  EXPECT_THAT(Fixture({.body = Body()}).GivenIrrelevant("%y").Check(Down()),
              IsUnproven("different irrelevant values"));
}

}  // namespace
}  // namespace morph
