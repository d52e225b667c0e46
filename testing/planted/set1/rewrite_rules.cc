// Algebraic rules that lack a condition.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After SPIRV-Tools, which merged a negation into an unsigned division as into a signed one.
//
//   -(x udiv c)   =>   x udiv -c
bool NegatedUDiv(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSNegate)) return false;
  const Inst& division = shader.Source(inst.arg(0));
  if (!division.Is(Op::OpUDiv) || division.type != inst.type) return false;
  std::vector<uint64_t> lanes = shader.Lanes(division.arg(1));
  if (lanes.empty() || std::ranges::count(lanes, 0) != 0) return false;
  for (uint64_t& lane : lanes) lane = -lane;
  shader.Rewrite(inst, Op::OpUDiv, {division.arg(0), shader.ConstantFromLanes(inst.type, lanes)});
  return true;
}

// After SPIRV-Tools, which gave floats a rule that holds for integers.
//
//   x fmod 1.0   =>   0.0
bool FModByOne(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpFMod)) return false;
  const uint32_t width = shader.ShapeOf(inst.type).width;
  const uint64_t one = width == 32 ? 0x3F800000 : 0x3FF0000000000000;
  if (shader.Bits(inst.arg(1)) != one) return false;
  shader.Forward(inst, shader.Constant(inst.type, 0));
  return true;
}

// After Mesa's fixes to algebraic rules that forgot that shift counts are masked.
//
//   (x << a) << b   =>   x << ((a + b) % width)
bool MergedShifts(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpShiftLeftLogical, Op::OpShiftRightLogical)) return false;
  const Inst& inner = shader.Source(inst.arg(0));
  if (inner.op != inst.op) return false;
  const std::optional<uint64_t> a = shader.Bits(inner.arg(1)), b = shader.Bits(inst.arg(1));
  const uint32_t width = shader.ShapeOf(inst.type).width;
  if (!a || !b || *a >= width || *b >= width || *a + *b < width) return false;
  const Id count = shader.Constant(shader.TypeOf(inst.arg(1)).id, *a + *b - width);
  shader.Rewrite(inst, inst.op, {inner.arg(0), count});
  return true;
}

// After Mesa's fixes to comparison rules that hold only where nothing overflows.
//
//   a - b < 0   =>   a < b
bool ComparedDifference(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSLessThan, Op::OpSGreaterThanEqual)) return false;
  const Inst& difference = shader.Source(inst.arg(0));
  if (!difference.Is(Op::OpISub) || shader.Bits(inst.arg(1)) != 0) return false;
  shader.Rewrite(inst, inst.op, difference.args);
  return true;
}

// After naga's fixes to bit fields at the limits of a word. The mask (1 << count) - 1 is empty when
// the shift wraps.
bool WholeWordInsert(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpBitFieldInsert)) return false;
  if (shader.Bits(inst.arg(3)) != shader.ShapeOf(inst.type).width) return false;
  shader.Forward(inst, inst.arg(0));
  return true;
}

const RegisterFaults kRegistered({
    {"1/negated-udiv", kRewriteRules, "Negates the divisor in place of an unsigned quotient",
     AtEachInst<NegatedUDiv>},
    {"1/fmod-by-one", kRewriteRules, "Takes a float modulo 1.0 for zero", AtEachInst<FModByOne>},
    {"1/merged-shifts", kRewriteRules, "Merges two shifts whose counts add up to the width or more",
     AtEachInst<MergedShifts>},
    {"1/compared-difference", kRewriteRules, "Turns a - b < 0 into a < b, though a - b may wrap",
     AtEachInst<ComparedDifference>},
    {"1/whole-word-insert", kRewriteRules, "Inserts nothing for a bit field as wide as its word",
     AtEachInst<WholeWordInsert>},
});

}  // namespace
}  // namespace morph::planted
