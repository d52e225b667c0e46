// Rewrites of an operation, or of a pair, that do not keep its value.

#include <cstdint>
#include <optional>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After Mesa's fix to the modifiers that ACO folds into a multiplication.
bool NegatedAbsProduct(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpFNegate)) return false;
  const Inst& abs = shader.Source(inst.arg(0));
  if (shader.Glsl(abs) != GLSLstd450FAbs || !shader.Source(abs.arg(2)).Is(Op::OpFMul)) return false;
  inst.args[0] = abs.arg(2);
  return true;
}

// After SPIRV-Cross's fix to the order of evaluation where it spells out an Fma:
// x - fma(a, b, c) becomes x - a * b + c.
bool UnbracketedFma(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpFSub, Op::OpFMul)) return false;
  const Inst& fma = shader.Source(inst.arg(1));
  if (shader.Glsl(fma) != GLSLstd450Fma) return false;
  const Id product = shader.Insert(inst, Op::OpFMul, inst.type, {fma.arg(2), fma.arg(3)});
  const Id left = shader.Insert(inst, inst.op, inst.type, {inst.arg(0), product});
  shader.Rewrite(inst, Op::OpFAdd, {left, fma.arg(4)});
  return true;
}

// After naga's fix to its translation of OpFMod, whose result has the sign of the divisor.
bool FModAsFRem(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpFMod) || shader.IsConstant(inst.arg(1))) return false;
  inst.op = Op::OpFRem;
  return true;
}

// After Tint's fixes to the edge cases of extractBits, which it makes from a shift left and a shift
// right. Without any bits the second is by the whole width, and does nothing.
bool EmptySignedField(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpBitFieldSExtract) || shader.Bits(inst.arg(2)) != 0U) return false;
  const std::optional<uint64_t> offset = shader.Bits(inst.arg(1));
  if (!offset) return false;
  const uint32_t width = shader.ShapeOf(inst.type).width;
  const Id count = shader.Constant(inst.type, (width - *offset) & (width - 1));
  shader.Rewrite(inst, Op::OpShiftLeftLogical, {inst.arg(0), count});
  return true;
}

const RegisterFaults kRegistered({
    {"2/negated-abs-product", kRewriteRules, "Turns -|a * b| into -(a * b)",
     AtEachInst<NegatedAbsProduct>},
    {"2/unbracketed-fma", kRewriteRules,
     "Spells out an Fma without brackets after a minus or a times", AtEachInst<UnbracketedFma>},
    {"2/fmod-as-frem", kRewriteRules, "Gives a float modulo a variable the sign of the dividend",
     AtEachInst<FModAsFRem>},
    {"2/empty-signed-field", kRewriteRules,
     "Extracts more than zero from a signed field of no bits", AtEachInst<EmptySignedField>},
});

}  // namespace
}  // namespace morph::planted
