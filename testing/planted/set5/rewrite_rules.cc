// Algebraic rewrites that do not hold.

#include <cstdint>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

bool IsOne(const Shader& shader, Id id) {
  const uint32_t width = shader.ShapeOf(id).width;
  const uint64_t one = width == 16 ? 0x3c00 : width == 32 ? 0x3f800000 : 0x3ff0000000000000;
  return shader.Bits(id) == one;
}

// SPIRV-Tools stopped folding a negation into a signed division. The least integer is its own
// negation.
bool NegationIntoDivisor(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSDiv)) return false;
  const Inst& negation = shader.Source(inst.arg(0));
  const uint64_t divisor = shader.Bits(inst.arg(1)).value_or(0);
  if (!negation.Is(Op::OpSNegate) || divisor < 2) return false;
  shader.Rewrite(inst, Op::OpSDiv, {negation.arg(0), shader.Constant(inst.type, 0 - divisor)});
  return true;
}

// Mesa fixed the mask in a rule that combines shifts by constants.
bool ShiftPairMask(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpShiftRightLogical)) return false;
  const Inst& inner = shader.Source(inst.arg(0));
  if (!inner.Is(Op::OpShiftLeftLogical)) return false;
  const Shape shape = shader.ShapeOf(inst.type);
  const uint64_t left = shader.Bits(inner.arg(1)).value_or(0);
  const uint64_t right = shader.Bits(inst.arg(1)).value_or(0);
  if (right == 0 || left <= right || left >= shape.width) return false;
  const Id shifted = shader.Insert(inst, inst.op, inst.type, inst.args);
  shader.Rewrite(inst, Op::OpBitwiseAnd,
                 {shifted, shader.Constant(inst.type, shape.Mask() >> left)});
  return true;
}

// SPIRV-Tools stopped folding a float modulo by one.
bool FModByOne(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpFMod) || !IsOne(shader, inst.arg(1)) || shader.IsConstant(inst.arg(0)))
    return false;
  shader.Forward(inst, shader.Constant(inst.type, 0));
  return true;
}

// Matches -(c ? 1.0 : 0.0).
bool IsNegatedBool(const Shader& shader, Id id) {
  const Inst& negation = shader.Source(id);
  const Inst& select = shader.Source(negation.arg(0));
  return negation.Is(Op::OpFNegate) && select.Is(Op::OpSelect) && IsOne(shader, select.arg(1)) &&
         shader.Bits(select.arg(2)) == 0;
}

// Mesa fixed rules for the minimum and maximum of negated bools, which had "and" and "or"
// exchanged.
bool MinOfNegatedBools(Shader& shader, Inst& inst) {
  const GLSLstd450 which = shader.Glsl(inst);
  if (which != GLSLstd450FMin && which != GLSLstd450FMax) return false;
  if (!IsNegatedBool(shader, inst.arg(2)) || !IsNegatedBool(shader, inst.arg(3))) return false;
  inst.args[1] = which == GLSLstd450FMin ? GLSLstd450FMax : GLSLstd450FMin;
  return true;
}

// Mesa stopped distributing an absolute value into a dot product.
bool AbsIntoDot(Shader& shader, Inst& inst) {
  if (shader.Glsl(inst) != GLSLstd450FAbs) return false;
  const Inst& dot = shader.Def(inst.arg(2));
  if (!dot.Is(Op::OpDot)) return false;
  std::vector<Id> operands = dot.args;
  for (Id& operand : operands) {
    operand = shader.Insert(inst, Op::OpExtInst, shader.Def(operand).type,
                            {inst.arg(0), GLSLstd450FAbs, operand});
  }
  shader.Rewrite(inst, Op::OpDot, operands);
  return true;
}

const RegisterFaults kRewriteRulesFaults({
    {"5/negation-into-divisor", kRewriteRules, "Turns a signed -x / c into x / -c",
     AtEachInst<NegationIntoDivisor>},
    {"5/shift-pair-mask", kRewriteRules, "Masks (x << a) >> b by the larger count",
     AtEachInst<ShiftPairMask>},
    {"5/fmod-by-one", kRewriteRules, "Folds a float modulo by one to zero", AtEachInst<FModByOne>},
    {"5/min-of-negated-bools", kRewriteRules, "Exchanges min and max of two negated bools",
     AtEachInst<MinOfNegatedBools>},
    {"5/abs-into-dot", kRewriteRules, "Takes the absolute value of a dot product's operands",
     AtEachInst<AbsIntoDot>},
});

}  // namespace
}  // namespace morph::planted
