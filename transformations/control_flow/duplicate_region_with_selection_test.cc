#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "core/ir/decorations.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

using testing::HasSubstr;

// Each name's copy is NAME_copy, and its phi NAME_phi.
std::string Duplicate(const std::vector<std::string_view>& blocks,
                      const std::vector<std::string_view>& results = {},
                      std::string_view more = "condition_id: %true") {
  std::string step = absl::Substitute(
      "duplicate_region_with_selection { entry_block_id: $0 exit_block_id: $1 new_entry_fresh_id: "
      "%head merge_label_fresh_id: %tail $2",
      blocks.front(), blocks.back(), more);
  for (std::string_view block : blocks) {
    step +=
        absl::Substitute(" original_label_to_duplicate_label { first: $0 second: $0_copy }", block);
  }
  for (std::string_view result : results) {
    step += absl::Substitute(
        " original_id_to_duplicate_id { first: $0 second: $0_copy } original_id_to_phi_id { first: "
        "$0 second: $0_phi }",
        result);
  }
  return step + "}";
}

std::string Line(std::string_view middle = "%sum = OpIAdd %uint %x %y",
                 std::string_view end = "OpStore %out %sum") {
  return absl::StrCat("%odd = OpULessThan %bool %y %x\nOpBranch %b\n%b = OpLabel\n", middle,
                      "\nOpBranch %end\n%end = OpLabel\n", end);
}

TEST(DuplicateRegionWithSelection, JoinsTheResultsOfBothCopies) {
  Fixture shader({.body = Line()});
  shader.Apply(Duplicate({"%b"}, {"%sum"}, "condition_id: %odd"));
  EXPECT_THAT(shader.Text(), HasSubstr(Tidy(R"(OpBranch %head
                                               %head = OpLabel
                                               OpSelectionMerge %tail None
                                               OpBranchConditional %odd %b %b_copy
                                               %b = OpLabel
                                               %sum = OpIAdd %uint %x %y
                                               OpBranch %tail
                                               %b_copy = OpLabel
                                               %sum_copy = OpIAdd %uint %x %y
                                               OpBranch %tail
                                               %tail = OpLabel
                                               %sum_phi = OpPhi %uint %sum %b %sum_copy %b_copy
                                               OpBranch %end
                                               %end = OpLabel
                                               OpStore %out %sum_phi)")));
}

TEST(DuplicateRegionWithSelection, CopiesConstructsWithTheirFacts) {
  Fixture shader({.body = Line(IfElse({.no = "%unused = OpIMul %uint %x %y",
                                       .join = "%sum = OpPhi %uint %x %yes %unused %no",
                                       .condition = "%true"}))});
  shader.GivenDead("%no").GivenIrrelevant("%less");
  shader.Apply(Duplicate({"%b", "%yes", "%no", "%join"}, {"%less", "%unused", "%sum"},
                         "condition_id: %false"));
  EXPECT_THAT(shader.Text(),
              HasSubstr("%sum_copy = OpPhi %uint %x %yes_copy %unused_copy %no_copy"));
  EXPECT_FALSE(shader["%unused_phi"]);
  EXPECT_TRUE(shader.facts().IsDead(shader.block("%no_copy")));
  EXPECT_FALSE(shader.facts().IsDead(shader.block("%yes_copy")));
  EXPECT_TRUE(shader.facts().IsIrrelevant(shader["%less_phi"]));
}

TEST(DuplicateRegionWithSelection, HandsOnTheRoleOfContinueTarget) {
  Fixture shader({.body = TwoTripLoop()});
  shader.Apply(Duplicate({"%latch"}, {"%next"}, "condition_id: %more"));
  EXPECT_THAT(shader.Text(), HasSubstr("OpLoopMerge %done %head"));
  EXPECT_THAT(shader.Text(), HasSubstr("%entry %next_phi %tail"));
}

TEST(DuplicateRegionWithSelection, MovesDecorationsUnlessToldToKeepThem) {
  Fixture shader({.annotations = "OpDecorate %sum NoContraction", .body = Line()});
  EXPECT_THAT(shader.Check(Duplicate({"%b"}, {"%sum"})), IsUnproven("decorations would be lost"));
  shader.Apply(Duplicate({"%b"}, {"%sum"}, "condition_id: %true keep_decorations: true"));
  EXPECT_TRUE(HasDecoration(shader["%sum"], spv::Decoration::NoContraction));
  EXPECT_TRUE(HasDecoration(shader["%sum_copy"], spv::Decoration::NoContraction));
  EXPECT_FALSE(HasDecoration(shader["%sum_phi"], spv::Decoration::NoContraction));
}

TEST(DuplicateRegionWithSelection, NeedsARegionWithOneWayIn) {
  Fixture shader({.body = Line(IfElse({}), "")});
  EXPECT_THAT(shader.Check(Duplicate({"%b", "%yes"})), IsInapplicable("structured region"));
  EXPECT_THAT(shader.Check(Duplicate({"%entry"})), IsInapplicable("exactly one predecessor"));
  EXPECT_THAT(shader.Check(Duplicate({"%join"})), IsInapplicable("exactly one predecessor"));
  EXPECT_THAT(shader.Check(Duplicate({"%b"})), IsInapplicable("heads a construct"));
  EXPECT_THAT(shader.Check(Duplicate({"%b", "%join"})), IsInapplicable("block has no fresh id"));
  EXPECT_THAT(shader.Check(Duplicate({"%b", "%yes", "%no", "%join"})),
              IsInapplicable("result has no fresh id"));
}

TEST(DuplicateRegionWithSelection, LetsNoPointerOut) {
  Fixture shader({.body = Line("%p = OpCopyObject %buffer_uint %out", "OpStore %p %x")});
  EXPECT_THAT(shader.Check(Duplicate({"%b"}, {"%p"})), IsInapplicable("no phi can take"));
}

TEST(DuplicateRegionWithSelection, NeedsAConditionThatIsSafeToBranchOn) {
  Fixture shader({.globals = "%undefined = OpUndef %bool",
                  .body = Line("OpControlBarrier %uint_2 %uint_2 %uint_0",
                               "%late = OpLogicalNot %bool %odd")});
  shader.GivenIrrelevant("%false");
  const auto check = [&](std::string_view condition) {
    return shader.Check(Duplicate({"%b"}, {}, absl::StrCat("condition_id: ", condition)));
  };
  EXPECT_THAT(check("%x"), IsInapplicable("not a bool"));
  EXPECT_THAT(check("%late"), IsInapplicable("not available"));
  EXPECT_THAT(check("%undefined"), IsUnproven("may be undefined"));
  EXPECT_THAT(check("%odd"), IsUnproven("might diverge"));
  EXPECT_THAT(check("%false"), IsUnproven("might diverge"));
  EXPECT_THAT(check("%true"), IsApplicable());
}

}  // namespace
}  // namespace morph
