// Operations that take their sign from a type, where the opcode should decide.

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After SPIRV-Cross's fixes to the sign of a subgroup's minimum and maximum.
bool UnsignedGroupExtreme(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpGroupNonUniformSMin, Op::OpGroupNonUniformSMax)) return false;
  if (shader.ShapeOf(inst.type).is_signed) return false;
  inst.op =
      inst.Is(Op::OpGroupNonUniformSMin) ? Op::OpGroupNonUniformUMin : Op::OpGroupNonUniformUMax;
  return true;
}

// After SPIRV-Cross's fix to the sign of operations on bit fields.
bool SignExtendedField(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpBitFieldUExtract) || !shader.ShapeOf(inst.type).is_signed) return false;
  inst.op = Op::OpBitFieldSExtract;
  return true;
}

// After SPIRV-Cross's fix to conversions whose opcode and operand differ in sign.
bool ZeroExtendedSConvert(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSConvert) || !shader.HasArithmetic(inst.type)) return false;
  const Shape from = shader.ShapeOf(inst.arg(0));
  const Shape to = shader.ShapeOf(inst.type);
  if (from.is_signed || !to.is_signed || from.width > to.width) return false;
  shader.Forward(inst, shader.Insert(inst, Op::OpUConvert,
                                     shader.IntType(to.width, false, to.lanes), inst.args));
  return true;
}

// After SPIRV-Cross's fix to the extended instructions that depend on a sign.
bool SignedUClamp(Shader& shader, Inst& inst) {
  if (shader.Glsl(inst) != GLSLstd450UClamp || !shader.ShapeOf(inst.arg(2)).is_signed) return false;
  // Spelt out, as SClamp is undefined for bounds that are in order only when unsigned.
  const Id raised = shader.Insert(inst, Op::OpExtInst, inst.type,
                                  {inst.arg(0), GLSLstd450SMax, inst.arg(2), inst.arg(3)});
  shader.Rewrite(inst, Op::OpExtInst, {inst.arg(0), GLSLstd450SMin, raised, inst.arg(4)});
  return true;
}

const RegisterFaults kRegistered({
    {"3/unsigned-group-extreme", kSigns,
     "Makes a subgroup's signed minimum or maximum unsigned if its type is",
     AtEachInst<UnsignedGroupExtreme>},
    {"3/sign-extended-field", kSigns, "Makes OpBitFieldUExtract signed if its type is",
     AtEachInst<SignExtendedField>},
    {"3/zero-extended-sconvert", kSigns,
     "Zero-extends in an OpSConvert from an unsigned type to a signed one",
     AtEachInst<ZeroExtendedSConvert>},
    {"3/signed-uclamp", kSigns, "Makes UClamp signed if the type of what it clamps is",
     AtEachInst<SignedUClamp>},
});

}  // namespace
}  // namespace morph::planted
