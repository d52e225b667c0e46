#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(ArrayLoops, AreAdjacentAndHaveAffineSubscripts) {
  const Sample sample("array_loops");
  for (Op subscript : {Op::OpPhi, Op::OpIAdd, Op::OpISub, Op::OpIMul}) {
    EXPECT_TRUE(sample.Feeds(subscript, Op::OpAccessChain));
  }
  EXPECT_TRUE(sample.Has([](Inst inst) {
    const Inst after = inst.operand(at::OpLoopMerge::kMergeBlock).next();
    return inst.Is(Op::OpLoopMerge) && after.Is(Op::OpBranch) &&
           after.operand(0).block().is_loop_header();
  }));
}

}  // namespace
}  // namespace morph::generator
