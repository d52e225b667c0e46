#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddDeadContinues, NeedsALoop) {
  const Fixture shader({.body = R"(
      OpBranch %loop
      %loop = OpLabel
      OpLoopMerge %end %continue None
      OpBranch %early
      %early = OpLabel
      OpBranch %if
      %if = OpLabel
      %sum = OpIAdd %uint %x %y
      OpSelectionMerge %endif None
      OpBranchConditional %true %then %endif
      %then = OpLabel
      OpBranch %endif
      %endif = OpLabel
      OpBranch %continue
      %continue = OpLabel
      %phi = OpPhi %uint %y %endif
      OpStore %out %sum
      OpBranch %back
      %back = OpLabel
      OpBranchConditional %true %end %loop
      %end = OpLabel)"});
  EXPECT_GT(RunPass("add_dead_continues", shader).Count("add_dead_continue"), 0);
  EXPECT_THAT(RunPass("add_dead_continues", Fixture({})).kinds, testing::IsEmpty());
}

}  // namespace
}  // namespace morph
