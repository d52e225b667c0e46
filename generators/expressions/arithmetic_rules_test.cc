#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(ArithmeticRules, DivideByNegativeConstantsWithNoGuard) {
  const Sample sample("arithmetic_rules");
  EXPECT_TRUE(sample.Feeds(Op::OpSDiv, Op::OpSNegate));
  EXPECT_TRUE(sample.Feeds(Op::OpFMul, Op::OpFDiv));
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpSDiv) && inst.type().width() == 32 &&
           inst.operand(1).ConstantBits() >> 31 == 1;
  }));
}

}  // namespace
}  // namespace morph::generator
