#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

using testing::HasSubstr;

std::string Add(std::string_view header, std::string_view phis = "") {
  return absl::Substitute(
      "add_loop_preheader { loop_header_block: $0 fresh_id: %new phi_id: [$1] }", header, phis);
}

constexpr std::string_view kTwoEntrances = R"(%less = OpULessThan %bool %x %y
  OpSelectionMerge %loop None
  OpBranchConditional %less %side %loop
  %side = OpLabel
  OpBranch %loop
  %loop = OpLabel
  %i = OpPhi %uint %x %entry %i %loop %y %side
  OpLoopMerge %done %loop None
  OpBranchConditional %false %loop %done
  %done = OpLabel
  OpStore %out %i)";

TEST(AddLoopPreheader, RedirectsASingleEntrance) {
  Fixture shader({.body = TwoTripLoop()});
  shader.Apply(Add("%loop"));
  EXPECT_THAT(shader.Text(), HasSubstr(Tidy(R"(OpBranch %new
                                               %new = OpLabel
                                               OpBranch %loop
                                               %loop = OpLabel
                                               %i = OpPhi %uint %uint_0 %new %next %latch)")));
}

TEST(AddLoopPreheader, JoinsSeveralEntrancesAndBecomesTheirMergeBlock) {
  Fixture shader({.body = kTwoEntrances});
  shader.Apply(Add("%loop", "%first"));
  EXPECT_THAT(shader.Text(), HasSubstr("OpSelectionMerge %new"));
  EXPECT_THAT(shader.Text(), HasSubstr(Tidy(R"(%first = OpPhi %uint %x %entry %y %side
                                               OpBranch %loop
                                               %loop = OpLabel
                                               %i = OpPhi %uint %first %new %i %loop
                                               OpLoopMerge %done %loop None)")));
}

TEST(AddLoopPreheader, NeedsAnIdForEachNewPhi) {
  EXPECT_THAT(Fixture({.body = kTwoEntrances}).Check(Add("%loop")), IsInapplicable("no fresh id"));
}

TEST(AddLoopPreheader, NeedsAReachableLoop) {
  EXPECT_THAT(Fixture({.body = TwoTripLoop()}).Check(Add("%body")),
              IsInapplicable("not a loop header"));
  Fixture lost({.body = R"(OpReturn
                           %loop = OpLabel
                           OpLoopMerge %done %loop None
                           OpBranchConditional %false %loop %done
                           %done = OpLabel)"});
  EXPECT_THAT(lost.Check(Add("%loop")), IsInapplicable("unreachable"));
}

}  // namespace
}  // namespace morph
