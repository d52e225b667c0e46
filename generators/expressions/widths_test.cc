#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Widths, DifferWithinAShiftAndABitcast) {
  const Sample sample("widths");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpShiftLeftLogical) && inst.type().width() != inst.operand(1).type().width();
  }));
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpBitcast) && inst.operand(0).IsConstant() && inst.type().is_vector() &&
           inst.type().scalar().width() < 32;
  }));
}

}  // namespace
}  // namespace morph::generator
