#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(LoopExits, ContinueAndBreakFromACase) {
  const Sample sample("loop_exits");
  const auto has_case_that_goes_to = [&](auto is_wanted) {
    return sample.Has([&](Inst inst) {
      if (!inst.Is(Op::OpSwitch)) return false;
      const Block last = inst.block().Successors().back();
      return !last.MergeDeclaration() && last.terminator().Is(Op::OpBranch) &&
             is_wanted(last.Successors()[0]);
    });
  };
  EXPECT_TRUE(has_case_that_goes_to([](Block to) { return to.IsContinueTarget(); }));
  EXPECT_TRUE(
      has_case_that_goes_to([](Block to) { return to.MergeDeclaration().Is(Op::OpLoopMerge); }));
}

}  // namespace
}  // namespace morph::generator
