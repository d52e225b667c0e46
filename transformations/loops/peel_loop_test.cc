#include <string>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

std::string Peel() {
  return absl::StrCat(
      "peel_loop { header_id: %loop outer_header_fresh_id: %h outer_continue_fresh_id: %c "
      "outer_merge_fresh_id: %m ",
      CopiesOfSummingLoop(), "}");
}

TEST(PeelLoop, StartsTheLoopFromTheCopy) {
  Fixture shader({.body = SummingLoop()});
  shader.Apply(Peel());
  for (const char* line :
       {"%sum_2 = OpPhi %uint %uint_1 %h", "OpBranchConditional %more_2 %body_2 %m",
        "%sum = OpPhi %uint %larger_2 %latch_2 %larger %latch",
        "%total_2 = OpPhi %uint %sum_2 %loop_2 %total %c", "OpStore %out %total_2"}) {
    EXPECT_THAT(shader.Text(), testing::HasSubstr(line));
  }
}

TEST(PeelLoop, DropsPromisesAboutTheTrips) {
  Fixture shader({.body = SummingLoop("OpBranch %latch", "Unroll|DependencyLength 1")});
  shader.Apply(Peel());
  EXPECT_THAT(shader.Text(), testing::HasSubstr("OpLoopMerge %done %latch Unroll\n"));
}

TEST(PeelLoop, NeedsClosedValuesAndNoContinueStatement) {
  EXPECT_THAT(Fixture({.body = TwoTripLoop()}).Check(Peel()), IsInapplicable("not through a phi"));
  Fixture shader(
      {.body = SummingLoop(
           "OpBranchConditional %true %latch %rest \n %rest = OpLabel \n OpBranch %latch")});
  EXPECT_THAT(shader.Check(Peel()), IsInapplicable("needs the loop"));
}

}  // namespace
}  // namespace morph
