#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddRelaxedDecorations, RelaxesOnlyDeadValues) {
  Fixture shader({.body = R"(OpSelectionMerge %end None
                             OpBranchConditional %true %end %dead
                             %dead = OpLabel
                             %sum = OpIAdd %uint %x %y
                             OpBranch %end
                             %end = OpLabel)"});
  EXPECT_THAT(RunPass("add_relaxed_decorations", shader).kinds, testing::IsEmpty());
  const PassRuns runs = RunPass("add_relaxed_decorations", shader.GivenDead("%dead"));
  EXPECT_EQ(runs.Count("add_relaxed_decoration"), std::ssize(runs.variants));
}

}  // namespace
}  // namespace morph
