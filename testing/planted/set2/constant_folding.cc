// Wrong values for operations on constants alone.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After Mesa's fix to the folding of 64 bits unpacked into four lanes.
bool RepeatedQuarter(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpBitcast) || shader.ShapeOf(inst.type).lanes != 4) return false;
  const Shape from = shader.ShapeOf(inst.arg(0));
  const std::optional<uint64_t> bits = shader.Bits(inst.arg(0));
  if (!bits || from.width != 64 || from.lanes != 1 || !shader.HasArithmetic(inst.type))
    return false;
  if (*bits >> 48 == (*bits >> 32 & 0xFFFF)) return false;
  shader.Forward(
      inst, shader.ConstantFromLanes(inst.type, {*bits, *bits >> 16, *bits >> 32, *bits >> 32}));
  return true;
}

// After Mesa's fixes to the folding of a signed search for the top bit. A negative value should be
// complemented, and negating it differs where that gives a power of two.
bool MsbOfMagnitude(Shader& shader, Inst& inst) {
  if (shader.Glsl(inst) != GLSLstd450FindSMsb) return false;
  const Shape shape = shader.ShapeOf(inst.arg(2));
  std::vector<uint64_t> lanes = shader.Lanes(inst.arg(2));
  bool differs = false;
  for (uint64_t& lane : lanes) {
    const bool is_negative = lane >= shape.TopBit();
    const uint64_t magnitude = is_negative ? -lane & shape.Mask() : lane;
    differs |= is_negative && std::has_single_bit(magnitude);
    lane = static_cast<uint64_t>(std::bit_width(magnitude)) - 1;
  }
  if (differs) shader.Forward(inst, shader.ConstantFromLanes(inst.type, lanes));
  return differs;
}

// After SPIRV-Tools' fix to products with a matrix of which only some columns are null.
bool NullColumn(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpMatrixTimesVector, Op::OpVectorTimesMatrix)) return false;
  if (!shader.IsConstant(inst.arg(0)) || !shader.IsConstant(inst.arg(1))) return false;
  const Inst& matrix = shader.Source(inst.arg(inst.Is(Op::OpMatrixTimesVector) ? 0 : 1));
  const auto is_null = [&](Id column) { return shader.Def(column).Is(Op::OpConstantNull); };
  if (std::ranges::none_of(matrix.args, is_null)) return false;
  shader.Forward(inst, shader.Null(inst.type));
  return true;
}

// The value of a 64-bit scalar constant, or the default of a specialisation constant.
std::optional<uint64_t> DefaultOf(const Inst& constant) {
  if (!constant.Is(Op::OpConstant, Op::OpSpecConstant) || constant.args.size() != 2)
    return std::nullopt;
  return constant.arg(0) | uint64_t{constant.arg(1)} << 32;
}

// After SPIRV-Tools' move away from a 32-bit folder for specialisation constants.
bool OneWordSpecOp(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSpecConstantOp)) return false;
  const auto op = static_cast<Op>(inst.arg(0));
  if (op != Op::OpIAdd && op != Op::OpIMul) return false;
  const std::optional<uint64_t> a = DefaultOf(shader.Def(inst.arg(1)));
  const std::optional<uint64_t> b = DefaultOf(shader.Def(inst.arg(2)));
  if (!a || !b) return false;
  const uint64_t result = op == Op::OpIAdd ? *a + *b : *a * *b;
  if (result >> 32 == 0) return false;
  shader.Rewrite(inst, Op::OpSpecConstant, {static_cast<uint32_t>(result), 0});
  return true;
}

// After Tint's fixes to the limits of conversions that it evaluates at compile time.
bool SaturatedAsSigned(Shader& shader, Inst& inst) {
  constexpr uint64_t kSignedMax = 0x7FFFFFFF;
  if (!inst.Is(Op::OpConvertFToU)) return false;
  if (shader.ShapeOf(inst.type).width != 32 || shader.ShapeOf(inst.arg(0)).width != 32)
    return false;
  std::vector<uint64_t> lanes = shader.Lanes(inst.arg(0));
  bool differs = false;
  for (uint64_t& lane : lanes) {
    const auto value = std::bit_cast<float>(static_cast<uint32_t>(lane));
    const bool is_defined = value > -1.0F && value < 0x1p32F;
    if (!is_defined) return false;
    differs |= value >= 0x1p31F;
    lane = std::min(static_cast<uint64_t>(value), kSignedMax);
  }
  if (differs) shader.Forward(inst, shader.ConstantFromLanes(inst.type, lanes));
  return differs;
}

const RegisterFaults kRegistered({
    {"2/repeated-quarter", kConstantFolding,
     "Repeats the third lane where a 64-bit constant is cast to four", AtEachInst<RepeatedQuarter>},
    {"2/msb-of-magnitude", kConstantFolding,
     "Folds FindSMsb of a negative constant on its magnitude", AtEachInst<MsbOfMagnitude>},
    {"2/null-column", kConstantFolding,
     "Takes a constant matrix with a null column for all zeros in a product",
     AtEachInst<NullColumn>},
    {"2/one-word-spec-op", kConstantFolding,
     "Keeps only the low word of a 64-bit OpSpecConstantOp that adds or multiplies",
     AtEachGlobal<OneWordSpecOp>},
    {"2/saturated-as-signed", kConstantFolding,
     "Folds a conversion from float to unsigned within the signed range",
     AtEachInst<SaturatedAsSigned>},
});

}  // namespace
}  // namespace morph::planted
