#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(LoopNests, EndAtOuterCounters) {
  const Sample sample("loop_nests");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpSLessThan) && inst.operand(0).Is(Op::OpPhi) &&
           inst.operand(1).Is(Op::OpPhi);
  }));
}

}  // namespace
}  // namespace morph::generator
