#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(MergeFunctionReturns, PreparesLoopsAndWrapsKills) {
  const Fixture shader({.body = R"(%less = OpULessThan %bool %x %y
                                   OpSelectionMerge %loop None
                                   OpBranchConditional %less %discard %loop
                                   %discard = OpLabel
                                   OpKill
                                   %loop = OpLabel
                                   %same = OpIEqual %bool %x %y
                                   OpLoopMerge %done %latch None
                                   OpBranchConditional %same %early %latch
                                   %early = OpLabel
                                   OpReturn
                                   %latch = OpLabel
                                   OpBranchConditional %false %loop %done
                                   %done = OpLabel
                                   %phi = OpPhi %uint %x %latch
                                   OpStore %out %phi)",
                        .is_fragment = true});
  const PassRuns runs = RunPass("merge_function_returns", shader);
  EXPECT_GT(runs.Count("merge_function_returns"), 0);
  EXPECT_GT(runs.Count("add_early_terminator_wrapper"), 0);
  EXPECT_GT(runs.Count("wrap_early_terminator_in_function"), 0);
}

TEST(MergeFunctionReturns, SometimesWrapsALoneReturnInALoop) {
  EXPECT_GT(RunPass("merge_function_returns", Fixture({})).Count("merge_function_returns"), 0);
}

}  // namespace
}  // namespace morph
