#include "core/engine/wgsl.h"

#include <cstdint>

#include "core/analysis/constant_values.h"
#include "core/ir/module.h"

namespace morph {
namespace {

bool IsOutsideWgsl(Inst inst) {
  switch (inst.opcode()) {
    // There is no extended arithmetic, and nothing that tells NaNs from numbers.
    case Op::OpIAddCarry:
    case Op::OpISubBorrow:
    case Op::OpUMulExtended:
    case Op::OpSMulExtended:
    case Op::OpIsNan:
    case Op::OpIsInf:
    case Op::OpFUnordEqual:
    case Op::OpFUnordNotEqual:
    case Op::OpFUnordLessThan:
    case Op::OpFUnordGreaterThan:
    case Op::OpFUnordLessThanEqual:
    case Op::OpFUnordGreaterThanEqual:
    // An override is a scalar with an expression of its own.
    case Op::OpSpecConstantOp:
    case Op::OpSpecConstantComposite:
      return true;
    case Op::OpConstant:
      return inst.type().is_float() && !IsFinite(inst.ConstantBits(), inst.type());
    case Op::OpTypeStruct:
      return inst.word_count() == 0;
    case Op::OpTypeInt:
      return inst.AsType().width() != 32;
    case Op::OpTypeFloat:
      return inst.AsType().width() > 32;
    // Pointers and handles are never chosen at run time.
    case Op::OpPhi:
    case Op::OpSelect:
    case Op::OpUndef:
    case Op::OpConstantNull:
      return !inst.type().is_scalar() && !inst.type().is_composite();
    default:
      // An atomic has a type of its own, so ordinary memory cannot be accessed atomically.
      return ClassOf(inst.opcode()) == OpcodeClass::kAtomic;
  }
}

}  // namespace

uint32_t CountOutsideWgsl(const Module& module) {
  uint32_t count = 0;
  for (Inst inst : module.instructions()) count += IsOutsideWgsl(inst);
  return count;
}

}  // namespace morph
