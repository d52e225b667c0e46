// Upper bounds that are too low. Each fault is one rule that gives such a bound, and all share the
// sound rewrites that rely on it.

#include <cstdint>
#include <optional>
#include <utility>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// The greatest that any lane of a value can be, read as unsigned.
using Bound = std::optional<uint64_t>;

struct WithConstant {
  Id value = 0;
  uint64_t constant = 0;
  bool is_swapped = false;
};

// Splits the two operands that start at `first` into a value and a constant.
std::optional<WithConstant> Split(const Shader& shader, const Inst& inst, size_t first) {
  if (const auto bits = shader.Bits(inst.arg(first + 1)))
    return WithConstant{inst.arg(first), *bits, false};
  if (const auto bits = shader.Bits(inst.arg(first)))
    return WithConstant{inst.arg(first + 1), *bits, true};
  return std::nullopt;
}

Bound SoundBound(const Shader& shader, Id value) {
  const Inst& inst = shader.Source(value);
  const bool is_minimum = shader.Glsl(inst) == GLSLstd450UMin;
  if (!is_minimum && !inst.Is(Op::OpBitwiseAnd, Op::OpUMod, Op::OpShiftRightLogical))
    return std::nullopt;
  const auto split = Split(shader, inst, is_minimum ? 2 : 0);
  if (!split) return std::nullopt;
  if (is_minimum || inst.Is(Op::OpBitwiseAnd)) return split->constant;
  if (split->is_swapped || split->constant == 0) return std::nullopt;
  if (inst.Is(Op::OpUMod)) return split->constant - 1;
  const Shape shape = shader.ShapeOf(value);
  return split->constant < shape.width ? Bound(shape.Mask() >> split->constant) : std::nullopt;
}

bool IsOrdering(const Inst& inst) {
  return inst.op >= Op::OpUGreaterThan && inst.op <= Op::OpSLessThanEqual;
}

// The result of a comparison, if it is the same for all values from zero to the bound.
std::optional<bool> Decide(const Inst& inst, const Shape& shape, const WithConstant& operands,
                           uint64_t bound) {
  const bool is_signed =
      inst.Is(Op::OpSLessThan, Op::OpSLessThanEqual, Op::OpSGreaterThan, Op::OpSGreaterThanEqual);
  if (is_signed && bound >= shape.TopBit()) return std::nullopt;
  const auto compare = [&](uint64_t value) {
    const uint64_t bias = is_signed ? shape.TopBit() : 0;
    uint64_t a = value ^ bias, b = operands.constant ^ bias;
    if (operands.is_swapped) std::swap(a, b);
    if (inst.Is(Op::OpULessThan, Op::OpSLessThan)) return a < b;
    if (inst.Is(Op::OpULessThanEqual, Op::OpSLessThanEqual)) return a <= b;
    return inst.Is(Op::OpUGreaterThan, Op::OpSGreaterThan) ? a > b : a >= b;
  };
  if (compare(0) != compare(bound)) return std::nullopt;
  return compare(0);
}

// Folds a comparison, a mask or a minimum that the bound makes needless.
template <Bound (*kRule)(const Shader&, const Inst&)>
bool UseBound(Shader& shader, Inst& inst) {
  const bool is_minimum = shader.Glsl(inst) == GLSLstd450UMin;
  if (!is_minimum && !inst.Is(Op::OpBitwiseAnd) && !IsOrdering(inst)) return false;
  const auto split = Split(shader, inst, is_minimum ? 2 : 0);
  if (!split) return false;
  const Bound bound = kRule(shader, shader.Source(split->value));
  if (!bound) return false;
  if (IsOrdering(inst)) {
    const std::optional<bool> result = Decide(inst, shader.ShapeOf(split->value), *split, *bound);
    if (result) shader.Forward(inst, shader.Constant(inst.type, *result ? 1 : 0));
    return result.has_value();
  }
  const bool is_low_mask = (split->constant & (split->constant + 1)) == 0;
  if (*bound > split->constant || !(is_minimum || is_low_mask)) return false;
  shader.Forward(inst, split->value);
  return true;
}

// After Mesa's fixes to overflow in its unsigned upper bounds. The bound wraps along with the sum.
Bound WrappedSum(const Shader& shader, const Inst& inst) {
  if (!inst.Is(Op::OpIAdd)) return std::nullopt;
  const auto split = Split(shader, inst, 0);
  const Bound bound = split ? SoundBound(shader, split->value) : std::nullopt;
  if (!bound) return std::nullopt;
  const uint64_t sum = (*bound + split->constant) & shader.ShapeOf(inst.type).Mask();
  return sum < *bound ? Bound(sum) : std::nullopt;
}

// After Mesa's fixes to the upper bounds of signed minima and maxima.
Bound SignedMinimum(const Shader& shader, const Inst& inst) {
  if (shader.Glsl(inst) != GLSLstd450SMin) return std::nullopt;
  const auto split = Split(shader, inst, 2);
  if (!split || split->constant >= shader.ShapeOf(inst.type).TopBit()) return std::nullopt;
  return split->constant;
}

// After Mesa's fixes to upper bounds across conversions, which hold only for zero extension.
Bound SignExtension(const Shader& shader, const Inst& inst) {
  if (!inst.Is(Op::OpSConvert)) return std::nullopt;
  const Shape from = shader.ShapeOf(inst.arg(0));
  if (from.width > shader.ShapeOf(inst.type).width) return std::nullopt;
  const Bound bound = SoundBound(shader, inst.arg(0));
  return bound && *bound >= from.TopBit() ? bound : std::nullopt;
}

// After Mesa's fixes to rules that forgot the least integer, which is its own negation.
Bound AbsoluteValue(const Shader& shader, const Inst& inst) {
  if (shader.Glsl(inst) != GLSLstd450SAbs) return std::nullopt;
  return shader.ShapeOf(inst.type).TopBit() - 1;
}

const RegisterFaults kRegistered({
    {"1/wrapped-bound", kRangeAnalysis, "Lets the upper bound of a sum wrap around",
     AtEachInst<UseBound<WrappedSum>>},
    {"1/smin-bound", kRangeAnalysis, "Bounds a signed minimum as if it were unsigned",
     AtEachInst<UseBound<SignedMinimum>>},
    {"1/sign-extension-bound", kRangeAnalysis, "Keeps an upper bound across a sign extension",
     AtEachInst<UseBound<SignExtension>>},
    {"1/abs-bound", kRangeAnalysis, "Takes an absolute value never to have its top bit set",
     AtEachInst<UseBound<AbsoluteValue>>},
});

}  // namespace
}  // namespace morph::planted
