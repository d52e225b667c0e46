#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Trees, UseAValueAgain) {
  const Sample sample("trees");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    const Inst inner = inst.operand(0);
    return ClassOf(inst.opcode()) == OpcodeClass::kArithmetic &&
           ClassOf(inner.opcode()) == OpcodeClass::kArithmetic && !inst.operand(1).IsConstant() &&
           inst.operand(1) && inner.operand(0) == inst.operand(1);
  }));
}

}  // namespace
}  // namespace morph::generator
