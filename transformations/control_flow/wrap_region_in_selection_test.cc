#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

using testing::HasSubstr;

std::string Wrap(std::string_view entry, std::string_view exit, std::string_view more = "") {
  return absl::Substitute(
      "wrap_region_in_selection { region_entry_block_id: $0 region_exit_block_id: $1 $2 }", entry,
      exit, more);
}

std::string Line(std::string_view middle = "") {
  return absl::StrCat("OpBranch %middle\n%middle = OpLabel\n", middle,
                      "\nOpBranch %end\n%end = OpLabel\nOpStore %out %x");
}

TEST(WrapRegionInSelection, BranchesBothWaysOnAnIrrelevantConstant) {
  Fixture shader({.globals = "%any = OpConstantTrue %bool", .body = Line()});
  EXPECT_THAT(
      shader.GivenIrrelevant("%any").Apply(Wrap("%entry", "%end", "branch_condition: true")),
      Changes(R"(  %out = OpAccessChain %buffer_uint %buffer %uint_2
                         - OpBranch %middle
                         + OpSelectionMerge %end None
                         + OpBranchConditional %any %middle %middle)"));
}

TEST(WrapRegionInSelection, SwitchesWhereLabelsMustDiffer) {
  Fixture shader({.body = Line(), .version = Version(1, 6)});
  EXPECT_THAT(shader.Check(Wrap("%entry", "%end")), IsInapplicable("labels would be equal"));
  EXPECT_THAT(shader.Apply(Wrap("%entry", "%end", "selector_id: %x")),
              HasSubstr("+ OpSwitch %x %middle\n"));
}

TEST(WrapRegionInSelection, MayEndAtALoopHeader) {
  Fixture shader({.body = TwoTripLoop()});
  EXPECT_TRUE(shader.IsCertain(Wrap("%entry", "%loop")));
  EXPECT_THAT(shader.Apply(Wrap("%entry", "%loop")), HasSubstr("+ OpSelectionMerge %loop"));
}

TEST(WrapRegionInSelection, NeedsARegionWithFreeEnds) {
  Fixture loop({.body = TwoTripLoop()});
  EXPECT_THAT(loop.Check(Wrap("%body", "%body")), IsInapplicable("does not strictly dominate"));
  EXPECT_THAT(loop.Check(Wrap("%body", "%done")), IsInapplicable("does not strictly dominate"));
  EXPECT_THAT(loop.Check(Wrap("%loop", "%body")), IsInapplicable("does not end in OpBranch"));
  EXPECT_THAT(loop.Check(Wrap("%entry", "%done")), IsInapplicable("merge block"));
  EXPECT_THAT(loop.Check(Wrap("%body", "%latch")), IsInapplicable("continue target"));
  EXPECT_THAT(loop.Check(Wrap("%entry", "%body")), IsInapplicable("structured region"));
}

TEST(WrapRegionInSelection, NeedsASelectorThatIsSafeToBranchOn) {
  Fixture shader(
      {.body = Line("%late = OpIAdd %uint %x %y\nOpControlBarrier %uint_2 %uint_2 %uint_0")});
  const auto check = [&](std::string_view selector) {
    return shader.Check(Wrap("%entry", "%end", absl::StrCat("selector_id: ", selector)));
  };
  EXPECT_THAT(check("%absent"), IsInapplicable("condition is missing"));
  EXPECT_THAT(check("%true"), IsInapplicable("not an integer"));
  EXPECT_THAT(check("%late"), IsInapplicable("not available"));
  EXPECT_THAT(check("%x"), IsUnproven("might diverge"));
  EXPECT_THAT(check("%uint_1"), IsApplicable());
  Fixture plain({.globals = "%undefined = OpUndef %uint", .body = Line("")});
  EXPECT_THAT(plain.Check(Wrap("%entry", "%end", "selector_id: %undefined")),
              IsUnproven("may be undefined"));
}

}  // namespace
}  // namespace morph
