// Bounds that are too tight, and the tests and masks that are dropped because of them.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

enum class Flaw { kNone, kSelectInPhi, kWrappedShift, kOrAsMax };

// An unsigned upper bound on every lane, which is sound but for the flaw.
uint64_t UpperBound(const Shader& shader, Id id, Flaw flaw, int depth = 4) {
  const uint64_t all = shader.ShapeOf(id).Mask();
  if (const std::vector<uint64_t> lanes = shader.Lanes(id); !lanes.empty())
    return std::ranges::max(lanes);
  if (depth == 0) return all;
  const Inst& inst = shader.Source(id);
  const auto bound = [&](Id operand) { return UpperBound(shader, operand, flaw, depth - 1); };
  if (shader.Glsl(inst) == GLSLstd450UMin) return std::min(bound(inst.arg(2)), bound(inst.arg(3)));
  const uint64_t constant = shader.Bits(inst.arg(1)).value_or(0);
  const bool is_count = constant != 0 && constant < shader.ShapeOf(id).width;
  switch (inst.op) {
    case Op::OpBitwiseAnd:
      return std::min(bound(inst.arg(0)), bound(inst.arg(1)));
    case Op::OpUMod:
      return constant != 0 ? constant - 1 : all;
    case Op::OpBitwiseOr: {
      const uint64_t larger = std::max(bound(inst.arg(0)), bound(inst.arg(1)));
      return flaw == Flaw::kOrAsMax || larger == 0 ? larger
                                                   : ~uint64_t{0} >> std::countl_zero(larger);
    }
    case Op::OpShiftRightLogical:
      return is_count ? bound(inst.arg(0)) >> constant : all;
    case Op::OpShiftLeftLogical: {
      if (!is_count) return all;
      const uint64_t base = bound(inst.arg(0));
      return flaw == Flaw::kWrappedShift || base <= all >> constant ? (base << constant) & all
                                                                    : all;
    }
    case Op::OpIAdd: {
      const uint64_t a = bound(inst.arg(0)), b = bound(inst.arg(1));
      return a <= all - b ? a + b : all;
    }
    case Op::OpSelect:
      return std::max(bound(inst.arg(1)), bound(inst.arg(2)));
    case Op::OpPhi: {
      if (inst.args.size() > 8) return all;
      uint64_t most = 0;
      for (size_t i = 0; i < inst.args.size(); i += 2) {
        const Inst& value = shader.Source(inst.args[i]);
        const bool is_misread = flaw == Flaw::kSelectInPhi && value.Is(Op::OpSelect);
        most = std::max(most, bound(is_misread ? value.arg(1) : value.id));
      }
      return most;
    }
    default:
      return all;
  }
}

// Drops a comparison, minimum or mask with a constant where only the flawed bound allows it.
bool UseBound(Shader& shader, Inst& inst, Flaw flaw) {
  const bool is_min = shader.Glsl(inst) == GLSLstd450UMin;
  const bool is_strict = inst.Is(Op::OpULessThan, Op::OpUGreaterThanEqual);
  if (!is_min && !is_strict && !inst.Is(Op::OpULessThanEqual, Op::OpUGreaterThan, Op::OpBitwiseAnd))
    return false;
  const Id value = inst.arg(is_min ? 2 : 0);
  const uint64_t constant = shader.Bits(inst.arg(is_min ? 3 : 1)).value_or(0);
  if (constant == 0 || (inst.Is(Op::OpBitwiseAnd) && !std::has_single_bit(constant + 1)))
    return false;
  const uint64_t limit = is_strict ? constant - 1 : constant;
  if (UpperBound(shader, value, flaw) > limit || UpperBound(shader, value, Flaw::kNone) <= limit)
    return false;
  const uint64_t truth = inst.Is(Op::OpULessThan, Op::OpULessThanEqual) ? 1 : 0;
  shader.Forward(inst,
                 shader.ShapeOf(inst.type).IsBool() ? shader.Constant(inst.type, truth) : value);
  return true;
}

// Mesa fixed its upper bound for a phi of a select, which looked at the wrong operands.
bool BoundOfSelectInPhi(Shader& shader, Inst& inst) {
  return UseBound(shader, inst, Flaw::kSelectInPhi);
}

// The bound is shifted like the value, though a smaller value may lose fewer bits.
bool BoundOfWrappedShift(Shader& shader, Inst& inst) {
  return UseBound(shader, inst, Flaw::kWrappedShift);
}

// An or is bounded by its larger operand, though the smaller one may set more bits.
bool BoundOfOr(Shader& shader, Inst& inst) { return UseBound(shader, inst, Flaw::kOrAsMax); }

bool IsNonzeroFloat(const Shader& shader, Id id, int depth = 3) {
  const uint64_t sign = shader.ShapeOf(id).TopBit();
  if (const std::optional<uint64_t> bits = shader.Bits(id)) return (*bits & ~sign) != 0;
  if (depth == 0) return false;
  const Inst& inst = shader.Source(id);
  if (inst.Is(Op::OpFNegate)) return IsNonzeroFloat(shader, inst.arg(0), depth - 1);
  if (inst.Is(Op::OpSelect))
    return IsNonzeroFloat(shader, inst.arg(1), depth - 1) &&
           IsNonzeroFloat(shader, inst.arg(2), depth - 1);
  const GLSLstd450 which = shader.Glsl(inst);
  if (which != GLSLstd450FMax && which != GLSLstd450FClamp) return false;
  const uint64_t low = shader.Bits(inst.arg(3)).value_or(0);
  return low != 0 && low < sign;
}

// Mesa fixed its range for the sum of two floats that are known not to be zero.
bool SumOfNonzeroFloats(Shader& shader, Inst& inst) {
  const bool is_equal = inst.Is(Op::OpFOrdEqual, Op::OpFUnordEqual);
  if (!is_equal && !inst.Is(Op::OpFOrdNotEqual, Op::OpFUnordNotEqual)) return false;
  const Inst& sum = shader.Source(inst.arg(0));
  if (!sum.Is(Op::OpFAdd) || shader.Bits(inst.arg(1)) != 0) return false;
  if (!IsNonzeroFloat(shader, sum.arg(0)) || !IsNonzeroFloat(shader, sum.arg(1))) return false;
  shader.Forward(inst, shader.Constant(inst.type, is_equal ? 0 : 1));
  return true;
}

const RegisterFaults kRangeAnalysisFaults({
    {"5/bound-of-select-in-phi", kRangeAnalysis, "Bounds a phi by only the true side of a select",
     AtEachInst<BoundOfSelectInPhi>},
    {"5/bound-of-wrapped-shift", kRangeAnalysis, "Lets the bound of a left shift wrap",
     AtEachInst<BoundOfWrappedShift>},
    {"5/bound-of-or", kRangeAnalysis, "Bounds an or by its larger operand", AtEachInst<BoundOfOr>},
    {"5/sum-of-nonzero-floats", kRangeAnalysis, "Takes the sum of two nonzero floats to be nonzero",
     AtEachInst<SumOfNonzeroFloats>},
});

}  // namespace
}  // namespace morph::planted
