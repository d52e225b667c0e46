#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Signs, OfOpcodesGoAgainstThoseOfTypes) {
  const Sample sample("signs");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpConvertSToF) && !inst.operand(0).type().scalar().is_signed();
  }));
  EXPECT_TRUE(sample.Has(
      [](Inst inst) { return inst.Is(Op::OpShiftRightLogical) && inst.type().is_signed(); }));
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpSDiv) && inst.operand(0).type() != inst.operand(1).type();
  }));
}

}  // namespace
}  // namespace morph::generator
