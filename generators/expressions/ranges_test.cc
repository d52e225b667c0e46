#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Ranges, AreBoundedThenWidenedThenTested) {
  const Sample sample("ranges");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return ClassOf(inst.opcode()) == OpcodeClass::kRelationalAndLogical &&
           inst.operand(0).Is(Op::OpIMul) && inst.operand(0).operand(0).Is(Op::OpBitwiseAnd);
  }));
}

}  // namespace
}  // namespace morph::generator
