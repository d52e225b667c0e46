#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(OutlineFunctions, TakesWholeLoops) {
  const Fixture shader(
      {.variables = "%v = OpVariable %ptr_uint Function %uint_0", .body = R"(OpBranch %before
                                   %before = OpLabel
                                   OpStore %v %x
                                   OpBranch %loop
                                   %loop = OpLabel
                                   %old = OpLoad %uint %v
                                   %half = OpUDiv %uint %old %uint_2
                                   OpStore %v %half
                                   %again = OpUGreaterThan %bool %half %uint_2
                                   OpLoopMerge %done %loop None
                                   OpBranchConditional %again %loop %done
                                   %done = OpLabel
                                   OpBranch %last
                                   %last = OpLabel
                                   OpStore %out %half)"});
  const PassRuns runs = RunPass("outline_functions", shader);
  int moved_loops = 0;
  for (const Context& variant : runs.variants) {
    for (Inst inst : variant.module().instructions()) {
      moved_loops += inst.Is(Op::OpLoopMerge) && !inst.function().IsEntryPoint();
    }
  }
  EXPECT_GT(moved_loops, 0);
}

}  // namespace
}  // namespace morph
