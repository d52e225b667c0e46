// Mistakes with integers that are not 32 bits wide.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// Mesa fixed its rule for (a >> b) << b at sizes other than 32 bits.
bool ClearLowBitsWith32BitMask(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpShiftLeftLogical) || shader.ShapeOf(inst.type).width != 64) return false;
  const Inst& inner = shader.Source(inst.arg(0));
  if (!inner.Is(Op::OpShiftRightLogical, Op::OpShiftRightArithmetic)) return false;
  const uint64_t count = shader.Bits(inst.arg(1)).value_or(0);
  if (count == 0 || count >= 32 || shader.Bits(inner.arg(1)) != count) return false;
  const uint32_t mask = ~uint32_t{0} << count;
  shader.Rewrite(inst, Op::OpBitwiseAnd, {inner.arg(0), shader.Constant(inst.type, mask)});
  return true;
}

// Mesa fixed the splitting of a 64-bit value into four 16-bit lanes when it is made scalar.
bool UnpackFourHalves(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpBitcast) || !shader.HasArithmetic(inst.type)) return false;
  const Shape to = shader.ShapeOf(inst.type);
  if (to.width != 16 || to.lanes != 4 || shader.ShapeOf(inst.arg(0)).width != 64) return false;
  const Id lanes = shader.Insert(inst, inst.op, inst.type, inst.args);
  shader.Rewrite(inst, Op::OpVectorShuffle, {lanes, lanes, 0, 2, 1, 3});
  return true;
}

// A narrow integer is widened in two steps, and the second leaves the high word zero.
bool NarrowTo64StopsAt32(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSConvert) || shader.ShapeOf(inst.type).width != 64 ||
      shader.ShapeOf(inst.arg(0)).width >= 32)
    return false;
  const Id wide = shader.Insert(inst, inst.op, inst.type, inst.args);
  shader.Rewrite(inst, Op::OpBitwiseAnd, {wide, shader.Constant(inst.type, 0xffffffff)});
  return true;
}

// A switch whose literals all fit in 32 bits is taken to have a 32-bit selector.
bool SwitchOnLowWord(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSwitch) || shader.ShapeOf(inst.arg(0)).width != 64) return false;
  const std::vector<Case> cases = CasesOf(shader, inst);
  if (cases.empty() ||
      std::ranges::any_of(cases, [](const Case& each) { return each.literal > 0xffffffff; }))
    return false;
  const Id type = shader.Def(inst.arg(0)).type;
  inst.args[0] =
      shader.Insert(inst, Op::OpBitwiseAnd, type, {inst.arg(0), shader.Constant(type, 0xffffffff)});
  return true;
}

const RegisterFaults kWidthsFaults({
    {"5/clear-low-bits-64", kWidths, "Turns a 64-bit (x >> n) << n into an and with a 32-bit mask",
     AtEachInst<ClearLowBitsWith32BitMask>},
    {"5/unpack-four-halves", kWidths,
     "Exchanges the middle lanes of a bitcast from 64 bits to 4 x 16",
     AtEachInst<UnpackFourHalves>},
    {"5/narrow-to-64", kWidths, "Sign-extends 8 or 16 bits into the low word of 64 only",
     AtEachInst<NarrowTo64StopsAt32>},
    {"5/switch-on-low-word", kWidths, "Ignores a selector's high word if no literal has one",
     AtEachInst<SwitchOnLowWord>},
});

}  // namespace
}  // namespace morph::planted
