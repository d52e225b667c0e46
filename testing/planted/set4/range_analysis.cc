// Bounds that are too tight, and the comparisons and masks that they remove.

#include <bit>
#include <cstdint>
#include <optional>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// Folds `x < limit` and `x >= limit` as if x were known to be less.
bool FoldAsLess(Shader& shader, Inst& inst) {
  shader.Forward(inst, shader.Constant(inst.type, inst.Is(Op::OpULessThan) ? 1 : 0));
  return true;
}

// The largest value of a constant, or of a mask, a modulo or a minimum with one.
std::optional<uint64_t> UpperBound(const Shader& shader, Id id) {
  const Inst& inst = shader.Source(id);
  if (inst.Is(Op::OpBitwiseAnd)) return shader.Bits(inst.arg(1));
  if (shader.Glsl(inst) == GLSLstd450UMin) return shader.Bits(inst.arg(3));
  if (!inst.Is(Op::OpUMod)) return shader.Bits(id);
  const uint64_t divisor = shader.Bits(inst.arg(1)).value_or(0);
  if (divisor == 0) return std::nullopt;
  return divisor - 1;
}

// The bounds of the operands are combined by the operation itself: 4 | 4 is 4, but 4 | 3 is 7.
bool OredBounds(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpULessThan, Op::OpUGreaterThanEqual)) return false;
  const Inst& value = shader.Source(inst.arg(0));
  if (!value.Is(Op::OpBitwiseOr)) return false;
  const std::optional<uint64_t> a = UpperBound(shader, value.arg(0));
  const std::optional<uint64_t> b = UpperBound(shader, value.arg(1));
  if (!a || !b || (*a | *b) >= shader.Bits(inst.arg(1)).value_or(0)) return false;
  return !std::has_single_bit((*a | *b) + 1) && FoldAsLess(shader, inst);
}

// A rule for floats is applied to integers, whose squares may wrap.
bool NonnegativeSquare(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSLessThan, Op::OpSGreaterThanEqual) || shader.Bits(inst.arg(1)) != 0)
    return false;
  const Inst& square = shader.Source(inst.arg(0));
  if (!square.Is(Op::OpIMul) || !shader.Same(square.arg(0), square.arg(1))) return false;
  shader.Forward(inst, shader.Constant(inst.type, inst.Is(Op::OpSLessThan) ? 0 : 1));
  return true;
}

// An arithmetic shift gets the bound of a logical one, so a mask of its sign bits looks redundant.
bool ShiftedInZeros(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpBitwiseAnd)) return false;
  const Inst& shift = shader.Source(inst.arg(0));
  if (!shift.Is(Op::OpShiftRightArithmetic)) return false;
  const Shape shape = shader.ShapeOf(inst.type);
  const uint64_t count = shader.Bits(shift.arg(1)).value_or(0);
  const uint64_t mask = shader.Bits(inst.arg(1)).value_or(0);
  if (count == 0 || count >= shape.width || mask == shape.Mask() ||
      ((shape.Mask() >> count) & ~mask) != 0)
    return false;
  shader.Forward(inst, inst.arg(0));
  return true;
}

// The index of an invocation is bounded by the workgroup's first dimension alone.
bool FlatWorkgroup(Shader& shader) {
  uint32_t width = 0;
  for (const Inst* mode : shader.globals()) {
    if (mode->Is(Op::OpExecutionMode) &&
        spv::ExecutionMode{mode->arg(1)} == spv::ExecutionMode::LocalSize &&
        (mode->arg(3) > 1 || mode->arg(4) > 1))
      width = mode->arg(2);
  }
  if (width == 0) return false;
  bool changed = false;
  for (Inst* inst : shader.code()) {
    if (!inst->Is(Op::OpULessThan, Op::OpUGreaterThanEqual) ||
        shader.Bits(inst->arg(1)).value_or(0) < width)
      continue;
    const Inst& load = shader.Source(inst->arg(0));
    if (load.Is(Op::OpLoad) && shader.Decoration(load.arg(0), spv::Decoration::BuiltIn) ==
                                   static_cast<uint32_t>(spv::BuiltIn::LocalInvocationIndex))
      changed |= FoldAsLess(shader, *inst);
  }
  return changed;
}

const RegisterFaults kRegistered({
    {"4/ored-bounds", kRangeAnalysis, "Bounds an or by the or of its operands' bounds",
     AtEachInst<OredBounds>},
    {"4/nonnegative-square", kRangeAnalysis, "Takes an integer's square never to be negative",
     AtEachInst<NonnegativeSquare>},
    {"4/shifted-in-zeros", kRangeAnalysis,
     "Drops the mask that clears the sign bits after an arithmetic shift",
     AtEachInst<ShiftedInZeros>},
    {"4/flat-workgroup", kRangeAnalysis,
     "Bounds the local invocation index by the width of the workgroup", FlatWorkgroup},
});

}  // namespace
}  // namespace morph::planted
