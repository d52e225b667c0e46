#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(UsedBits, AreMaskedBeforeAndAfter) {
  const Sample sample("used_bits");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpBitwiseAnd) && inst.operand(0).Is(Op::OpIAdd) &&
           inst.operand(0).operand(0).Is(Op::OpBitwiseAnd);
  }));
}

}  // namespace
}  // namespace morph::generator
