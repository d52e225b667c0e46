#include "core/semantics/float_controls.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "core/ir/decorations.h"

namespace morph::semantics {
namespace {

using Denormals = FloatRules::Denormals;
using Rounding = FloatRules::Rounding;
using FastMath = spv::FPFastMathModeMask;

constexpr auto kIgnoresSpecials =
    static_cast<uint32_t>(FastMath::NotNaN | FastMath::NotInf | FastMath::NSZ | FastMath::Fast);
constexpr auto kRegroups =
    static_cast<uint32_t>(FastMath::AllowRecip | FastMath::AllowContract | FastMath::AllowReassoc |
                          FastMath::AllowTransform | FastMath::Fast);

uint32_t IndexOf(uint32_t width) { return width == 16 ? 0 : width == 64 ? 2 : 1; }

bool IsAmong(Opcode opcode, std::initializer_list<Opcode> opcodes) {
  return std::ranges::find(opcodes, opcode) != opcodes.end();
}

// Those that Vulkan lists both for SignedZeroInfNanPreserve and for DenormPreserve.
bool RespectsBothModes(Opcode opcode) {
  return (opcode.core >= Op::OpFOrdEqual && opcode.core <= Op::OpFUnordGreaterThanEqual) ||
         (opcode.core >= Op::OpVectorTimesScalar && opcode.core <= Op::OpDot) ||
         ClassOf(opcode.core) == OpcodeClass::kDerivative ||
         IsAmong(opcode, {Op::OpFConvert, Op::OpFNegate, Op::OpFAdd, Op::OpFSub, Op::OpFMul,
                          Op::OpGroupNonUniformAllEqual, Op::OpGroupNonUniformFMin,
                          Op::OpGroupNonUniformFMax});
}

bool RespectsSpecials(Opcode opcode) {
  return RespectsBothModes(opcode) || IsAmong(opcode, {Op::OpFDiv, Op::OpIsNan, Op::OpIsInf});
}

bool RespectsDenormals(Opcode opcode) {
  return RespectsBothModes(opcode) ||
         IsAmong(opcode, {GLSLstd450FAbs, GLSLstd450FSign, GLSLstd450Radians, GLSLstd450Degrees,
                          GLSLstd450FMin, GLSLstd450FMax, GLSLstd450FClamp, GLSLstd450FMix,
                          GLSLstd450Fma, GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16,
                          GLSLstd450NMin, GLSLstd450NMax, GLSLstd450NClamp});
}

bool IsArithmetic(Opcode opcode) {
  return (opcode.core >= Op::OpVectorTimesScalar && opcode.core <= Op::OpDot) ||
         IsAmong(opcode, {Op::OpFAdd, Op::OpFSub, Op::OpFMul, Op::OpFDiv});
}

bool IsOneRounding(Opcode opcode) {
  return IsAmong(
      opcode, {Op::OpFAdd, Op::OpFSub, Op::OpFMul, Op::OpVectorTimesScalar, Op::OpMatrixTimesScalar,
               Op::OpOuterProduct, Op::OpFConvert, Op::OpConvertSToF, Op::OpConvertUToF});
}

Rounding RoundingOf(spv::FPRoundingMode mode) {
  return mode == spv::FPRoundingMode::RTZ   ? Rounding::kTowardZero
         : mode == spv::FPRoundingMode::RTP ? Rounding::kUp
         : mode == spv::FPRoundingMode::RTN ? Rounding::kDown
                                            : Rounding::kNearest;
}

}  // namespace

bool FloatControls::Read(Inst execution_mode) {
  using spv::ExecutionMode;
  constexpr uint32_t kArgument = at::OpExecutionMode::kMode + 1;
  Modes& modes = modes_[IndexOf(execution_mode.word(kArgument))];
  switch (static_cast<ExecutionMode>(execution_mode.word(at::OpExecutionMode::kMode))) {
    case ExecutionMode::SignedZeroInfNanPreserve:
      modes.preserves_specials = true;
      return true;
    case ExecutionMode::DenormPreserve:
      modes.denormals = Denormals::kPreserve;
      return true;
    case ExecutionMode::DenormFlushToZero:
      modes.denormals = Denormals::kFlush;
      return true;
    case ExecutionMode::RoundingModeRTE:
      modes.rounding = Rounding::kNearest;
      return true;
    case ExecutionMode::RoundingModeRTZ:
      modes.rounding = Rounding::kTowardZero;
      return true;
    case ExecutionMode::FPFastMathDefault:
      modes_[IndexOf(execution_mode.operand(kArgument).AsType().width())].fast_math =
          execution_mode.operand(kArgument + 1).ConstantBits();
      return true;
    default:
      return false;
  }
}

FloatRules FloatControls::RulesFor(Opcode opcode, Inst decorated, const Computation& op) const {
  if (!op.result.is_float && !op.in[0].is_float) return {};
  const uint32_t width = (op.result.is_float ? op.result : op.in[0]).width;
  const Modes& modes = modes_[IndexOf(width)];
  const Modes& operand_modes = op.in[0].is_float ? modes_[IndexOf(op.in[0].width)] : modes;
  FloatRules rules = {.width = static_cast<uint8_t>(width),
                      .preserves_specials = modes.preserves_specials &&
                                            operand_modes.preserves_specials &&
                                            RespectsSpecials(opcode),
                      .denormals = modes.denormals,
                      .rounding = modes.rounding};
  if (rules.denormals == Denormals::kPreserve &&
      (operand_modes.denormals != Denormals::kPreserve || !RespectsDenormals(opcode))) {
    rules.denormals = Denormals::kEither;
  }
  std::optional<uint32_t> fast_math;
  if (modes.fast_math && operand_modes.fast_math) {
    fast_math = *modes.fast_math | *operand_modes.fast_math;
  }
  for (const Decoration& decoration : DecorationsOf(decorated)) {
    if (decoration.kind == spv::Decoration::RelaxedPrecision) rules.is_relaxed = width == 32;
    if (decoration.kind == spv::Decoration::NoContraction) rules.may_regroup = false;
    if (decoration.kind == spv::Decoration::FPFastMathMode) fast_math = decoration.argument;
    if (decoration.kind == spv::Decoration::FPRoundingMode) {
      rules.rounding = RoundingOf(static_cast<spv::FPRoundingMode>(decoration.argument));
      rules.may_regroup = false;
    }
  }
  if (fast_math) {
    rules.preserves_specials = !(*fast_math & kIgnoresSpecials);
    rules.may_regroup &= (*fast_math & kRegroups) != 0;
  }
  // Vulkan preserves only the specials that are left after rearranging, and x - x may become 0.
  rules.preserves_specials &= !rules.may_regroup || !IsArithmetic(opcode);
  rules.rounds_once = !rules.may_regroup && !rules.is_relaxed && IsOneRounding(opcode);
  return rules;
}

}  // namespace morph::semantics
