// Algebraic rules that do not hold for every operand.

#include <bit>
#include <cstddef>
#include <cstdint>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After Mesa's fix to division by a constant where negative numbers are involved. A shift rounds
// down, and the quotient should round towards zero.
bool DividedByNegativePower(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSDiv)) return false;
  const Shape shape = shader.ShapeOf(inst.type);
  const uint64_t divisor = shader.Bits(inst.arg(1)).value_or(0);
  const uint64_t magnitude = -divisor & shape.Mask();
  if (shape.SignExtend(divisor) >= -1 || !std::has_single_bit(magnitude)) return false;
  const Id count = shader.Constant(inst.type, std::countr_zero(magnitude));
  const Id shifted =
      shader.Insert(inst, Op::OpShiftRightArithmetic, inst.type, {inst.arg(0), count});
  shader.Rewrite(inst, Op::OpSNegate, {shifted});
  return true;
}

// After Mesa, which distributed an absolute value into a dot product.
bool AbsIntoDot(Shader& shader, Inst& inst) {
  if (shader.Glsl(inst) != GLSLstd450FAbs) return false;
  const Inst& dot = shader.Source(inst.arg(2));
  if (!dot.Is(Op::OpDot)) return false;
  const auto magnitude = [&](Id vector) {
    return shader.Insert(inst, Op::OpExtInst, shader.TypeOf(vector).id,
                         {inst.arg(0), GLSLstd450FAbs, vector});
  };
  shader.Rewrite(inst, Op::OpDot, {magnitude(dot.arg(0)), magnitude(dot.arg(1))});
  return true;
}

// After Mesa, which made one three-way minimum or maximum of two with a negation between them.
//
//   max(-max(a, b), c)   =>   max(max(-a, -b), c)
bool NegatedInnerExtreme(Shader& shader, Inst& inst) {
  const GLSLstd450 kind = shader.Glsl(inst);
  if (kind != GLSLstd450FMin && kind != GLSLstd450FMax && kind != GLSLstd450NMin &&
      kind != GLSLstd450NMax)
    return false;
  for (size_t i : {2, 3}) {
    const Inst& negation = shader.Source(inst.arg(i));
    const Inst& inner = shader.Source(negation.arg(0));
    if (!negation.Is(Op::OpFNegate) || shader.Glsl(inner) != kind) continue;
    const Id a = shader.Insert(inst, Op::OpFNegate, inst.type, {inner.arg(2)});
    const Id b = shader.Insert(inst, Op::OpFNegate, inst.type, {inner.arg(3)});
    inst.args[i] = shader.Insert(inst, Op::OpExtInst, inst.type, {inst.arg(0), inst.arg(1), a, b});
    return true;
  }
  return false;
}

// After SPIRV-Tools, which merged integer divisions as it does those of floats.
//
//   x * 12 / 4   =>   x * 3
bool DividedProduct(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpUDiv, Op::OpSDiv)) return false;
  const Inst& product = shader.Source(inst.arg(0));
  const uint64_t divisor = shader.Bits(inst.arg(1)).value_or(0);
  if (!product.Is(Op::OpIMul) || divisor < 2) return false;
  for (size_t i : {0, 1}) {
    const uint64_t factor = shader.Bits(product.arg(i)).value_or(0);
    if (factor == 0 || factor % divisor != 0 || shader.IsConstant(product.arg(1 - i))) continue;
    if (inst.Is(Op::OpSDiv) && factor >= shader.ShapeOf(inst.type).TopBit()) continue;
    shader.Rewrite(inst, Op::OpIMul,
                   {product.arg(1 - i), shader.Constant(inst.type, factor / divisor)});
    return true;
  }
  return false;
}

// After Tint, which took every normalised scalar for 1.0.
bool ScalarNormalize(Shader& shader, Inst& inst) {
  if (shader.Glsl(inst) != GLSLstd450Normalize || shader.ShapeOf(inst.type).lanes != 1)
    return false;
  shader.Rewrite(inst, Op::OpConvertUToF, {shader.Constant(shader.IntType(32, false), 1)});
  return true;
}

const RegisterFaults kRegistered({
    {"3/divided-by-negative-power", kRewriteRules,
     "Divides by a negative power of two with a bare shift and a negation",
     AtEachInst<DividedByNegativePower>},
    {"3/abs-into-dot", kRewriteRules, "Turns |dot(a, b)| into dot(|a|, |b|)",
     AtEachInst<AbsIntoDot>},
    {"3/negated-inner-extreme", kRewriteRules,
     "Moves a negation into the inner of two float minima or maxima",
     AtEachInst<NegatedInnerExtreme>},
    {"3/divided-product", kRewriteRules,
     "Cancels a divisor against a factor, though the product may wrap", AtEachInst<DividedProduct>},
    {"3/scalar-normalize", kRewriteRules, "Normalises a negative scalar to 1.0",
     AtEachInst<ScalarNormalize>},
});

}  // namespace
}  // namespace morph::planted
