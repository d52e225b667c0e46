// Code for 32 bits that is applied to another width.

#include <cstdint>
#include <optional>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After Mesa, which turned `a >> n << n` into a mask that had only 32 bits.
bool ShiftPairMask(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpShiftLeftLogical) || shader.ShapeOf(inst.type).width != 64) return false;
  const Inst& right = shader.Source(inst.arg(0));
  if (!right.Is(Op::OpShiftRightLogical, Op::OpShiftRightArithmetic)) return false;
  const std::optional<uint64_t> count = shader.Bits(inst.arg(1));
  if (!count || *count >= 32 || shader.Bits(right.arg(1)) != count) return false;
  shader.Rewrite(inst, Op::OpBitwiseAnd,
                 {right.arg(0), shader.Constant(inst.type, ~uint32_t{0} << *count)});
  return true;
}

// After SPIRV-Cross's fix to the width of the casts around an integer comparison.
bool NarrowedComparison(Shader& shader, Inst& inst) {
  if (inst.op < Op::OpUGreaterThan || inst.op > Op::OpSLessThanEqual) return false;
  const Shape left = shader.ShapeOf(inst.arg(0));
  if (left.width != 64 || left.is_signed == shader.ShapeOf(inst.arg(1)).is_signed) return false;
  for (Id& operand : inst.args)
    operand = shader.Insert(inst, Op::OpUConvert, shader.IntType(32, false, left.lanes), {operand});
  return true;
}

// After Mesa's fix to the sign of a 64-bit zero.
bool SignOfDoubleZero(Shader& shader, Inst& inst) {
  constexpr uint64_t kOne = 0x3ff0'0000'0000'0000;
  if (shader.Glsl(inst) != GLSLstd450FSign) return false;
  const Shape shape = shader.ShapeOf(inst.type);
  if (shape.width != 64) return false;
  const Id is_negative = shader.Insert(inst, Op::OpFOrdLessThan, shader.BoolType(shape.lanes),
                                       {inst.arg(2), shader.Constant(inst.type, 0)});
  shader.Rewrite(inst, Op::OpSelect,
                 {is_negative, shader.Constant(inst.type, kOne | shape.TopBit()),
                  shader.Constant(inst.type, kOne)});
  return true;
}

// After Mesa's fix to the high half of a narrow product that it widens. Bits 32 and up of the
// widened product are always zero.
bool WidenedHighHalf(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpUMulExtended) || shader.ShapeOf(inst.arg(0)).width >= 32) return false;
  const Id type = shader.MemberType(inst.type, 0);
  const Id low = shader.Insert(inst, Op::OpIMul, type, inst.args);
  shader.Rewrite(inst, Op::OpCompositeConstruct, {low, shader.Constant(type, 0)});
  return true;
}

const RegisterFaults kRegistered({
    {"3/shift-pair-mask", kWidths,
     "Clears the high word of 64 bits that are shifted right and back", AtEachInst<ShiftPairMask>},
    {"3/narrowed-comparison", kWidths,
     "Compares only the low words of 64-bit integers that differ in sign",
     AtEachInst<NarrowedComparison>},
    {"3/sign-of-double-zero", kWidths, "Gives 1.0 for the sign of a 64-bit zero",
     AtEachInst<SignOfDoubleZero>},
    {"3/widened-high-half", kWidths,
     "Gives zero for the high half of an unsigned 8- or 16-bit product",
     AtEachInst<WidenedHighHalf>},
});

}  // namespace
}  // namespace morph::planted
