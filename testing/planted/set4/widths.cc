// Mistakes in widening, narrowing and splitting integers.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After Mesa's fix to its lowering of 64-bit shifts. Here the bits that cross between the words are
// shifted by 32 minus the count, which wraps for a count of zero.
bool LongShiftByZero(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpShiftLeftLogical) || shader.IsConstant(inst.arg(1))) return false;
  const Shape shape = shader.ShapeOf(inst.type);
  if (shape.width != 64 || !shader.HasArithmetic(inst.arg(1))) return false;
  const Id is_zero = shader.Insert(inst, Op::OpIEqual, shader.BoolType(shape.lanes),
                                   {inst.arg(1), shader.Constant(shader.Def(inst.arg(1)).type, 0)});
  const Id right = shader.Insert(inst, inst.op, inst.type, inst.args);
  const Id crossed =
      shader.Insert(inst, inst.op, inst.type, {inst.arg(0), shader.Constant(inst.type, 32)});
  const Id wrong = shader.Insert(inst, Op::OpBitwiseOr, inst.type, {right, crossed});
  shader.Rewrite(inst, Op::OpSelect, {is_zero, wrong, right});
  return true;
}

// A 64-bit negation inverts both words and adds one, but the carry never reaches the high word.
bool NegationWithoutCarry(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSNegate) || shader.ShapeOf(inst.type).width != 64) return false;
  constexpr uint64_t kLowWord = 0xffffffff;
  const Id negated = shader.Insert(inst, inst.op, inst.type, inst.args);
  const Id inverted = shader.Insert(inst, Op::OpNot, inst.type, inst.args);
  const Id low = shader.Insert(inst, Op::OpBitwiseAnd, inst.type,
                               {negated, shader.Constant(inst.type, kLowWord)});
  const Id high = shader.Insert(inst, Op::OpBitwiseAnd, inst.type,
                                {inverted, shader.Constant(inst.type, ~kLowWord)});
  shader.Rewrite(inst, Op::OpBitwiseOr, {low, high});
  return true;
}

// A sign extension and then a zero extension are merged into one zero extension.
bool MergedExtensions(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpUConvert)) return false;
  const Inst& inner = shader.Source(inst.arg(0));
  if (!inner.Is(Op::OpSConvert)) return false;
  const uint32_t middle = shader.ShapeOf(inner.type).width;
  if (shader.ShapeOf(inner.arg(0)).width > middle || middle > shader.ShapeOf(inst.type).width)
    return false;
  inst.args[0] = inner.arg(0);
  return true;
}

// After Mesa's fix to the swizzles that it lost when it narrowed the sources of a phi.
bool NarrowedPhiLane(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpPhi) || shader.ShapeOf(inst.type).width != 32) return false;
  const std::vector<Inst*>& users = shader.Users(inst.id);
  if (users.size() != 1 || !users[0]->Is(Op::OpSConvert, Op::OpUConvert, Op::OpFConvert) ||
      shader.ShapeOf(users[0]->type).width != 16)
    return false;
  bool changed = false;
  for (size_t i = 0; i + 1 < inst.args.size(); i += 2) {
    const Inst& lane = shader.Source(inst.args[i]);
    if (!lane.Is(Op::OpCompositeExtract) || lane.arg(1) == 0 ||
        shader.ShapeOf(lane.arg(0)).lanes < 2)
      continue;
    inst.args[i] = shader.Insert(shader.BlockOf(inst.args[i + 1])->terminator(), lane.op, lane.type,
                                 {lane.arg(0), 0});
    changed = true;
  }
  return changed;
}

const RegisterFaults kRegistered({
    {"4/long-shift-by-zero", kWidths,
     "Ors the low word into the high in a 64-bit shift by a variable that is zero",
     AtEachInst<LongShiftByZero>},
    {"4/negation-without-carry", kWidths, "Loses the carry into the high word of a 64-bit negation",
     AtEachInst<NegationWithoutCarry>},
    {"4/merged-extensions", kWidths, "Skips a sign extension that a zero extension follows",
     AtEachInst<MergedExtensions>},
    {"4/narrowed-phi-lane", kWidths,
     "Takes the first lane of a vector for a phi that is narrowed to 16 bits",
     AtEachInst<NarrowedPhiLane>},
});

}  // namespace
}  // namespace morph::planted
