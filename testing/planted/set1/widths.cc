// Code that is right only for integers of 32 bits.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

constexpr uint64_t kLowWord = 0xFFFFFFFF;

// After SPIRV-Tools, which kept the sign bits in the word of a narrow constant that it had cast to
// unsigned. They show once the value is widened.
bool StaleSignBits(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpUConvert)) return false;
  const Inst& cast = shader.Source(inst.arg(0));
  if (!cast.Is(Op::OpBitcast)) return false;
  const Shape from = shader.ShapeOf(cast.arg(0)), to = shader.ShapeOf(cast.type);
  if (!from.is_signed || to.is_signed || from.width != to.width || from.width >= 32) return false;
  if (shader.ShapeOf(inst.type).width < from.width) return false;
  const auto is_negative = [&](uint64_t bits) { return from.SignExtend(bits) < 0; };
  if (std::ranges::none_of(shader.Lanes(cast.arg(0)), is_negative)) return false;
  shader.Rewrite(inst, Op::OpSConvert, inst.args);
  return true;
}

// After SPIRV-Tools, whose rule for a masked shift took both constants to be equally wide.
bool MaskAsWideAsCount(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpBitwiseAnd) || shader.ShapeOf(inst.type).width != 64) return false;
  for (size_t i : {0, 1}) {
    const Inst& shift = shader.Source(inst.arg(i));
    const std::optional<uint64_t> mask = shader.Bits(inst.arg(1 - i));
    if (!shift.Is(Op::OpShiftLeftLogical, Op::OpShiftRightLogical)) continue;
    if (!shader.IsConstant(shift.arg(1)) || shader.ShapeOf(shift.arg(1)).width != 32) continue;
    if (!mask || *mask <= kLowWord) continue;
    inst.args[1 - i] = shader.Constant(inst.type, *mask & kLowWord);
    return true;
  }
  return false;
}

// After SPIRV-Cross's fixes to switches on 64 bits, which it had cast to 32.
bool TruncatedSwitch(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSwitch) || shader.ShapeOf(inst.arg(0)).width != 64) return false;
  const std::vector<Case> cases = CasesOf(shader, inst);
  std::set<uint64_t> low_words;
  for (const Case& each : cases) low_words.insert(each.literal & kLowWord);
  if (cases.empty() || low_words.size() != cases.size()) return false;
  for (const Case& each : cases) inst.args[each.at + 1] = 0;
  const Id type = shader.TypeOf(inst.arg(0)).id;
  inst.args[0] =
      shader.Insert(inst, Op::OpBitwiseAnd, type, {inst.arg(0), shader.Constant(type, kLowWord)});
  return true;
}

// After SPIRV-Cross's fixes for Metal, which promotes narrow scalars as C++ does. A carry that
// should be lost is shifted back in.
bool PromotedSum(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpShiftRightLogical)) return false;
  const Shape shape = shader.ShapeOf(inst.type);
  const Inst& sum = shader.Source(inst.arg(0));
  if (shape.width >= 32 || shape.lanes != 1 || shape.is_signed) return false;
  if (!sum.Is(Op::OpIAdd, Op::OpIMul)) return false;
  const Id word = shader.IntType(32, false);
  const Id a = shader.Insert(inst, Op::OpUConvert, word, {sum.arg(0)});
  const Id b = shader.Insert(inst, Op::OpUConvert, word, {sum.arg(1)});
  const Id wide_sum = shader.Insert(inst, sum.op, word, {a, b});
  shader.Rewrite(inst, Op::OpUConvert,
                 {shader.Insert(inst, inst.op, word, {wide_sum, inst.arg(1)})});
  return true;
}

// After Mesa's fixes to the lowering of 64-bit integers to pairs of words. The high word is taken
// from bit 31 of a source that has no such bit.
bool HalfExtended(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSConvert) || shader.ShapeOf(inst.type).width != 64) return false;
  if (shader.ShapeOf(inst.arg(0)).width >= 32) return false;
  const Id extended = shader.Insert(inst, inst.op, inst.type, inst.args);
  shader.Rewrite(inst, Op::OpBitwiseAnd, {extended, shader.Constant(inst.type, kLowWord)});
  return true;
}

const RegisterFaults kRegistered({
    {"1/stale-sign-bits", kWidths,
     "Sign-extends a negative narrow constant that was cast to unsigned",
     AtEachInst<StaleSignBits>},
    {"1/mask-as-wide-as-count", kWidths,
     "Cuts the mask on a 64-bit shift to the width of the count", AtEachInst<MaskAsWideAsCount>},
    {"1/truncated-switch", kWidths, "Compares only the low words in a 64-bit switch",
     AtEachInst<TruncatedSwitch>},
    {"1/promoted-sum", kWidths, "Shifts a narrow sum or product right before truncating it",
     AtEachInst<PromotedSum>},
    {"1/half-extended", kWidths, "Sign-extends 8 or 16 bits through only the low word of 64",
     AtEachInst<HalfExtended>},
});

}  // namespace
}  // namespace morph::planted
