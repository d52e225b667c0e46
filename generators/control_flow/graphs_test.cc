#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Graphs, HaveHintsAndUnusualLayouts) {
  const Sample sample("graphs");
  EXPECT_TRUE(sample.Has(
      [](Inst inst) { return inst.Is(Op::OpBranchConditional) && inst.word_count() == 5; }));
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpBranchConditional) && inst.operand(1) == inst.operand(2);
  }));
  // A merge block before the continue target.
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpLoopMerge) && inst.operand(0).IsBefore(inst.operand(1));
  }));
}

}  // namespace
}  // namespace morph::generator
