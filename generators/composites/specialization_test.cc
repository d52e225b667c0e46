#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Specialization, ReachesEveryKindOfUse) {
  const Sample sample("specialization");
  EXPECT_TRUE(sample.Feeds(Op::OpSpecConstant, Op::OpTypeArray));
  EXPECT_TRUE(sample.Feeds(Op::OpSpecConstant, Op::OpSwitch));
  EXPECT_TRUE(sample.Feeds(Op::OpSpecConstant, Op::OpSpecConstantComposite));
  EXPECT_TRUE(sample.Feeds(Op::OpSpecConstant, Op::OpULessThan));
  EXPECT_TRUE(sample.Feeds(Op::OpSpecConstant, Op::OpAccessChain));
  EXPECT_TRUE(sample.Feeds(Op::OpSpecConstantTrue, Op::OpBranchConditional));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpSpecConstantOp); }));
}

}  // namespace
}  // namespace morph::generator
