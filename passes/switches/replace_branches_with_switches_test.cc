#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ReplaceBranchesWithSwitches, TakesAWholeChain) {
  const PassRuns runs =
      RunPass("replace_branches_with_switches",
              Fixture({.body = IfElse({.header = "%is_1 = OpIEqual %bool %x %uint_1",
                                       .yes = "OpStore %out %y",
                                       .no = R"(%is_2 = OpIEqual %bool %x %uint_2
                           OpSelectionMerge %inner None
                           OpBranchConditional %is_2 %two %inner
                           %two = OpLabel
                           OpStore %out %x
                           OpBranch %inner
                           %inner = OpLabel)",
                                       .condition = "%is_1"})}),
              60);
  for (const char* kind : {"replace_branch_with_switch", "fold_branch_into_switch"}) {
    EXPECT_GT(runs.Count(kind), 0) << kind;
  }
}

}  // namespace
}  // namespace morph
