// Mistakes in splitting, packing and converting values of 16 and 64 bits.

#include <cstdint>
#include <optional>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After the fixes in Mesa and SPIRV-Cross to the high half of a 64-bit product.
bool LostCrossProducts(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpUMulExtended) || shader.ShapeOf(inst.arg(0)).width != 64) return false;
  const Id type = shader.MemberType(inst.type, 0);
  const auto high_word = [&](Id value) {
    return shader.Insert(inst, Op::OpShiftRightLogical, type, {value, shader.Constant(type, 32)});
  };
  const Id low = shader.Insert(inst, Op::OpIMul, type, inst.args);
  const Id high =
      shader.Insert(inst, Op::OpIMul, type, {high_word(inst.arg(0)), high_word(inst.arg(1))});
  shader.Rewrite(inst, Op::OpCompositeConstruct, {low, high});
  return true;
}

// After Mesa's fix to a lowering that divides by 2^32, which a 16-bit float cannot hold.
bool HalfToLong(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpConvertFToS, Op::OpConvertFToU) || shader.IsConstant(inst.arg(0)))
    return false;
  if (shader.ShapeOf(inst.arg(0)).width != 16 || shader.ShapeOf(inst.type).width != 64)
    return false;
  shader.Forward(inst, shader.Constant(inst.type, 0));
  return true;
}

// After Mesa's fixes to the constants of Intel's multiplication of 32 bits by 16.
bool ShortMultiplier(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpIMul)) return false;
  for (Id& operand : inst.args) {
    const Shape shape = shader.ShapeOf(operand);
    const std::optional<uint64_t> bits = shader.Bits(operand);
    if (shape.width != 32 || !shape.is_signed || !bits || *bits >> 15 != 1) continue;
    operand = shader.Constant(shader.TypeOf(operand).id, *bits | 0xFFFF0000);
    return true;
  }
  return false;
}

// After Mesa's fixes to the constants that ACO puts into packed 16-bit arithmetic.
bool PackedConstant(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpIAdd, Op::OpISub, Op::OpIMul)) return false;
  const Shape shape = shader.ShapeOf(inst.type);
  if (shape.width != 16 || shape.lanes != 2 || shader.IsConstant(inst.arg(0))) return false;
  const std::vector<uint64_t> lanes = shader.Lanes(inst.arg(1));
  if (lanes.empty() || lanes[0] == lanes[1]) return false;
  inst.args[1] = shader.Constant(inst.type, lanes[0]);
  return true;
}

const RegisterFaults kRegistered({
    {"2/lost-cross-products", kWidths,
     "Multiplies only the high words for the high half of a 64-bit product",
     AtEachInst<LostCrossProducts>},
    {"2/half-to-long", kWidths, "Converts a 16-bit float to a 64-bit zero", AtEachInst<HalfToLong>},
    {"2/short-multiplier", kWidths, "Holds a signed multiplier from 32768 to 65535 in 16 bits",
     AtEachInst<ShortMultiplier>},
    {"2/packed-constant", kWidths,
     "Uses the first lane of a constant for both lanes of 16-bit arithmetic",
     AtEachInst<PackedConstant>},
});

}  // namespace
}  // namespace morph::planted
