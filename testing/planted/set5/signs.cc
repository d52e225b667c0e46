// Operations that take their sign from a type and not from the opcode.

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// SPIRV-Cross fixed the signs in conversions from integers to floats.
bool UToFOfSigned(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpConvertUToF) || !shader.ShapeOf(inst.arg(0)).is_signed) return false;
  shader.Rewrite(inst, Op::OpConvertSToF, inst.args);
  return true;
}

// SPIRV-Cross fixed signed atomic minimum and maximum in its Metal output.
bool AtomicSMinOfUnsigned(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpAtomicSMin, Op::OpAtomicSMax) || shader.ShapeOf(inst.type).is_signed)
    return false;
  inst.op = inst.Is(Op::OpAtomicSMin) ? Op::OpAtomicUMin : Op::OpAtomicUMax;
  return true;
}

// The target has one overloaded function, and the operand is not cast to choose the overload.
bool FindSMsbOfUnsigned(Shader& shader, Inst& inst) {
  if (shader.Glsl(inst) != GLSLstd450FindSMsb || shader.ShapeOf(inst.arg(2)).is_signed)
    return false;
  inst.args[1] = GLSLstd450FindUMsb;
  return true;
}

// An arithmetic shift of an unsigned vector by a constant is split into lanes, which lose the cast.
bool ArithmeticShiftOfUnsignedVector(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpShiftRightArithmetic)) return false;
  const Shape base = shader.ShapeOf(inst.arg(0));
  if (base.is_signed || base.lanes < 2 || !shader.ShapeOf(inst.type).is_signed ||
      !shader.IsConstant(inst.arg(1)))
    return false;
  shader.Rewrite(inst, Op::OpShiftRightLogical, inst.args);
  return true;
}

const RegisterFaults kSignsFaults({
    {"5/utof-of-signed", kSigns, "Converts a signed operand of ConvertUToF as signed",
     AtEachInst<UToFOfSigned>},
    {"5/atomic-smin-of-unsigned", kSigns,
     "Does a signed atomic min or max on unsigned memory as unsigned",
     AtEachInst<AtomicSMinOfUnsigned>},
    {"5/find-smsb-of-unsigned", kSigns, "Does FindSMsb of an unsigned operand as FindUMsb",
     AtEachInst<FindSMsbOfUnsigned>},
    {"5/ashr-of-unsigned-vector", kSigns,
     "Shifts zeros into an unsigned vector with a signed result",
     AtEachInst<ArithmeticShiftOfUnsignedVector>},
});

}  // namespace
}  // namespace morph::planted
