#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(TripCounts, HaveEveryStepAndForm) {
  const Sample sample("trip_counts");
  for (Op step : {Op::OpIAdd, Op::OpISub, Op::OpShiftLeftLogical, Op::OpFAdd}) {
    EXPECT_TRUE(sample.Feeds(step, Op::OpPhi));
  }
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpINotEqual));
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpLoopMerge) &&
           inst.word(at::OpLoopMerge::kContinueTarget) == inst.block().id();
  }));
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpLoopMerge) && inst.word_count() > at::OpLoopMerge::kLoopControl + 1;
  }));
}

TEST(TripCounts, ReachTheEndOfTheRange) {
  const Sample sample("extreme_trip_counts");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpSLessThan) && inst.operand(1).ConstantBits() == 0x7FFFFFFF;
  }));
}

}  // namespace
}  // namespace morph::generator
