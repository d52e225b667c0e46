// Wrong beliefs about the values that an expression can take, and the folds that they allow.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// How many operations deep the analyses look.
constexpr int kDepth = 3;

// A true upper bound on an integer, taken as unsigned.
uint64_t UpperBound(const Shader& shader, Id id, int depth = kDepth) {
  if (const std::optional<uint64_t> bits = shader.Bits(id)) return *bits;
  const uint64_t all = shader.ShapeOf(id).Mask();
  if (depth == 0) return all;
  const Inst& inst = shader.Source(id);
  const auto bound = [&](size_t i) { return UpperBound(shader, inst.arg(i), depth - 1); };
  if (shader.Glsl(inst) == GLSLstd450UMin) return std::min(bound(2), bound(3));
  if (shader.Glsl(inst) == GLSLstd450UMax) return std::max(bound(2), bound(3));
  switch (inst.op) {
    case Op::OpBitwiseAnd:
      return std::min(bound(0), bound(1));
    case Op::OpBitwiseOr:
    case Op::OpBitwiseXor:
    case Op::OpIAdd: {
      const uint64_t a = bound(0), b = bound(1);
      return a > all - b ? all : a + b;
    }
    case Op::OpUMod:
      return std::min(bound(0), bound(1) - 1);
    case Op::OpShiftRightLogical:
      return bound(0) >> std::min<uint64_t>(shader.Bits(inst.arg(1)).value_or(0), 63);
    case Op::OpSelect:
      return std::max(bound(1), bound(2));
    case Op::OpUConvert:
      return std::min(bound(0), all);
    default:
      return all;
  }
}

// Drops a comparison with a constant, a minimum or a mask that `kBound` shows to be needless.
template <std::optional<uint64_t> (*kBound)(const Shader&, const Inst&)>
bool FoldWithBound(Shader& shader, Inst& inst) {
  const bool is_minimum = shader.Glsl(inst) == GLSLstd450UMin;
  const bool is_less = inst.Is(Op::OpULessThan, Op::OpULessThanEqual);
  const bool is_comparison = is_less || inst.Is(Op::OpUGreaterThan, Op::OpUGreaterThanEqual);
  if (!is_minimum && !is_comparison && !inst.Is(Op::OpBitwiseAnd)) return false;
  const size_t first = is_minimum ? 2 : 0;
  for (size_t i : {0, 1}) {
    const Id value = inst.arg(first + i);
    const std::optional<uint64_t> limit = shader.Bits(inst.arg(first + 1 - i));
    const std::optional<uint64_t> bound = kBound(shader, shader.Source(value));
    if (!limit || !bound || *bound > *limit) continue;
    if (is_comparison) {
      const bool is_true_below = is_less == (i == 0);
      const bool is_true_at = inst.Is(Op::OpULessThanEqual, Op::OpUGreaterThanEqual);
      if (*bound == *limit && is_true_below != is_true_at) continue;
      shader.Forward(inst, shader.Constant(inst.type, is_true_below));
      return true;
    }
    if (!is_minimum && std::countr_one(*limit) < static_cast<int>(std::bit_width(*bound))) continue;
    shader.Forward(inst, value);
    return true;
  }
  return false;
}

// A quotient is bounded by that of the two upper bounds, though it is largest for the least
// divisor.
std::optional<uint64_t> QuotientBound(const Shader& shader, const Inst& inst) {
  if (!inst.Is(Op::OpUDiv) || shader.IsConstant(inst.arg(1))) return std::nullopt;
  const uint64_t divisor = UpperBound(shader, inst.arg(1));
  if (divisor < 2 || divisor == shader.ShapeOf(inst.type).Mask()) return std::nullopt;
  return UpperBound(shader, inst.arg(0)) / divisor;
}

// An exclusive or is bounded by that of the two upper bounds, though their bits need not cancel.
std::optional<uint64_t> XorBound(const Shader& shader, const Inst& inst) {
  if (!inst.Is(Op::OpBitwiseXor)) return std::nullopt;
  const uint64_t a = UpperBound(shader, inst.arg(0));
  const uint64_t b = UpperBound(shader, inst.arg(1));
  if ((a & b) == 0 || std::max(a, b) == shader.ShapeOf(inst.type).Mask()) return std::nullopt;
  return a ^ b;
}

bool IsNonzeroFloat(const Shader& shader, Id id, int depth = kDepth) {
  const uint64_t sign = shader.ShapeOf(id).TopBit();
  if (const std::optional<uint64_t> bits = shader.Bits(id)) return (*bits & ~sign) != 0;
  if (depth == 0) return false;
  const Inst& inst = shader.Source(id);
  const auto is_nonzero = [&](size_t i) { return IsNonzeroFloat(shader, inst.arg(i), depth - 1); };
  const auto is_negative = [&](size_t i) { return shader.Bits(inst.arg(i)).value_or(0) > sign; };
  const auto is_positive = [&](size_t i) {
    const uint64_t bits = shader.Bits(inst.arg(i)).value_or(0);
    return bits != 0 && bits < sign;
  };
  if (inst.Is(Op::OpSelect)) return is_nonzero(1) && is_nonzero(2);
  if (inst.Is(Op::OpFNegate)) return is_nonzero(0);
  switch (shader.Glsl(inst)) {
    case GLSLstd450FMax:
      return is_positive(2) || is_positive(3);
    case GLSLstd450FMin:
      return is_negative(2) || is_negative(3);
    case GLSLstd450FClamp:
      return is_positive(3) || is_negative(4);
    default:
      return false;
  }
}

// After Mesa, which took the sum of two floats that are not zero not to be zero either.
bool NonzeroSum(Shader& shader, Inst& inst) {
  if (inst.op < Op::OpFOrdEqual || inst.op > Op::OpFUnordNotEqual) return false;
  for (size_t i : {0, 1}) {
    const Inst& sum = shader.Source(inst.arg(i));
    if (!sum.Is(Op::OpFAdd, Op::OpFSub) || shader.Bits(inst.arg(1 - i)) != 0) continue;
    if (shader.IsConstant(sum.arg(0)) && shader.IsConstant(sum.arg(1))) continue;
    if (!IsNonzeroFloat(shader, sum.arg(0)) || !IsNonzeroFloat(shader, sum.arg(1))) continue;
    shader.Forward(inst,
                   shader.Constant(inst.type, inst.Is(Op::OpFOrdNotEqual, Op::OpFUnordNotEqual)));
    return true;
  }
  return false;
}

bool IsRounding(GLSLstd450 kind) {
  return kind == GLSLstd450Floor || kind == GLSLstd450Ceil || kind == GLSLstd450Trunc ||
         kind == GLSLstd450Round || kind == GLSLstd450RoundEven;
}

// After Mesa, which took 2 to the power of a whole number to be whole, even for a negative one.
bool IntegralExp2(Shader& shader, Inst& inst) {
  const GLSLstd450 kind = shader.Glsl(inst);
  if (!IsRounding(kind) && kind != GLSLstd450Fract) return false;
  const Inst& power = shader.Source(inst.arg(2));
  if (shader.Glsl(power) != GLSLstd450Exp2) return false;
  const Inst& exponent = shader.Source(power.arg(2));
  if (!exponent.Is(Op::OpConvertSToF) && !IsRounding(shader.Glsl(exponent))) return false;
  shader.Forward(inst, kind == GLSLstd450Fract ? shader.Constant(inst.type, 0) : power.id);
  return true;
}

const RegisterFaults kRegistered({
    {"3/quotient-bound", kRangeAnalysis, "Bounds a quotient by the largest value of its divisor",
     AtEachInst<FoldWithBound<QuotientBound>>},
    {"3/xor-bound", kRangeAnalysis, "Lets the bounds of an exclusive or's operands cancel",
     AtEachInst<FoldWithBound<XorBound>>},
    {"3/nonzero-sum", kRangeAnalysis, "Takes a sum of two nonzero floats never to be zero",
     AtEachInst<NonzeroSum>},
    {"3/integral-exp2", kRangeAnalysis, "Takes Exp2 of any whole number to be whole",
     AtEachInst<IntegralExp2>},
});

}  // namespace
}  // namespace morph::planted
