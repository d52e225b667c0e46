#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(PartialSubgroups, RunInAnArmAndOnTheWayOutOfALoop) {
  const Sample sample("partial_subgroups", 12, Sample::For::kOptimizers);
  EXPECT_TRUE(sample.Feeds(Op::OpGroupNonUniformIAdd, Op::OpPhi));
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpGroupNonUniformBallot) &&
           inst.block().terminator().operand(0).block().MergeDeclaration().Is(Op::OpLoopMerge);
  }));
}

}  // namespace
}  // namespace morph::generator
