// Translations that take the sign from the type, where SPIR-V takes it from the opcode.

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After SPIRV-Cross, which wrote OpSRem without casts, so that one unsigned operand made it
// unsigned. Here it is the quotient, as Vulkan leaves a remainder of negative operands undefined.
bool MixedSDiv(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSDiv)) return false;
  const Shape a = shader.ShapeOf(inst.arg(0)), b = shader.ShapeOf(inst.arg(1));
  // Narrower operands are promoted to a signed type.
  if (a.width < 32 || a.is_signed == b.is_signed) return false;
  const Id type = shader.IntType(a.width, false, a.lanes);
  const auto as_unsigned = [&](Id value) {
    return shader.ShapeOf(value).is_signed ? shader.Insert(inst, Op::OpBitcast, type, {value})
                                           : value;
  };
  shader.Forward(inst, shader.Insert(inst, Op::OpUDiv, type,
                                     {as_unsigned(inst.arg(0)), as_unsigned(inst.arg(1))}));
  return true;
}

// After SPIRV-Cross, whose Metal atomics chose their overload by the pointer's type.
bool AtomicSignOfPointer(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpAtomicSMin, Op::OpAtomicSMax, Op::OpAtomicUMin, Op::OpAtomicUMax))
    return false;
  const bool is_signed = shader.ShapeOf(inst.type).is_signed;
  if (inst.Is(Op::OpAtomicSMin, Op::OpAtomicSMax) == is_signed) return false;
  if (inst.Is(Op::OpAtomicSMin, Op::OpAtomicUMin)) {
    inst.op = is_signed ? Op::OpAtomicSMin : Op::OpAtomicUMin;
  } else {
    inst.op = is_signed ? Op::OpAtomicSMax : Op::OpAtomicUMax;
  }
  return true;
}

// After SPIRV-Cross, which lacked the casts around Metal's mulhi.
bool UnsignedSMulExtended(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSMulExtended) || shader.ShapeOf(inst.arg(0)).is_signed) return false;
  inst.op = Op::OpUMulExtended;
  return true;
}

// After naga's fixes to the types around HLSL's firstbithigh, which is overloaded on the sign.
bool SignedFindUMsb(Shader& shader, Inst& inst) {
  if (shader.Glsl(inst) != GLSLstd450FindUMsb || !shader.ShapeOf(inst.arg(2)).is_signed)
    return false;
  inst.args[1] = GLSLstd450FindSMsb;
  return true;
}

const RegisterFaults kRegistered({
    {"1/mixed-sdiv", kSigns, "Makes OpSDiv unsigned if one of its operands has an unsigned type",
     AtEachInst<MixedSDiv>},
    {"1/atomic-sign-of-pointer", kSigns, "Gives an atomic minimum or maximum the sign of its type",
     AtEachInst<AtomicSignOfPointer>},
    {"1/unsigned-smul-extended", kSigns, "Makes OpSMulExtended unsigned if its operands' type is",
     AtEachInst<UnsignedSMulExtended>},
    {"1/signed-find-umsb", kSigns, "Makes FindUMsb signed if its operand's type is",
     AtEachInst<SignedFindUMsb>},
});

}  // namespace
}  // namespace morph::planted
