#include "core/rules/domains.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/ir/module.h"
#include "core/rules/glsl_functions.h"

namespace morph {
namespace {

constexpr uint64_t kAnything = ~uint64_t{0};

// Empty unless it is a number or a vector of them, spelt out.
SmallVector<uint64_t> ScalarsOf(Inst constant) {
  if (constant.Is(Op::OpConstant)) return {constant.ConstantBits()};
  SmallVector<uint64_t> scalars;
  for (uint32_t i = 0; constant.Is(Op::OpConstantComposite) && i < constant.word_count(); ++i) {
    if (!constant.operand(i).Is(Op::OpConstant)) return {};
    scalars.push_back(constant.operand(i).ConstantBits());
  }
  return scalars;
}

uint64_t MostOfConstant(Inst value) {
  const SmallVector<uint64_t> scalars = ScalarsOf(value);
  return scalars.empty() ? kAnything : std::ranges::max(scalars);
}

uint64_t MostOfMasked(Inst value, DefinitionOf def) {
  const bool is_masked = value.Is(Op::OpBitwiseAnd);
  return MostOfConstant(is_masked ? def(value.word(at::OpBitwiseAnd::kOperand2)) : value);
}

// No subnormal number, which may be flushed to zero.
bool IsNormalFloatConstant(Inst value) {
  const uint32_t width = value.type().scalar().width();
  const uint32_t fraction = width == 16 ? 10 : width == 32 ? 23 : 52;
  const SmallVector<uint64_t> scalars = ScalarsOf(value);
  return !scalars.empty() && std::ranges::all_of(scalars, [&](uint64_t bits) {
    return (bits & kAnything >> (65 - width)) >> fraction != 0;
  });
}

}  // namespace

SmallVector<OperandRange> SafeRanges(const Module& module, const NewInst& inst, DefinitionOf def) {
  const uint32_t width = module.type(inst.type).scalar().width();
  const uint64_t most_signed = width == 0 ? 0 : kAnything >> (65 - width);
  const auto last_lane = [&] {
    return module.type(def(inst.operands.front().value).type_id()).component_count() - 1;
  };
  switch (inst.opcode) {
    case Op::OpUDiv:
    case Op::OpUMod:
      return {{at::OpUDiv::kOperand2, kAnything, true}};
    case Op::OpSDiv:
      return {{at::OpSDiv::kOperand2, most_signed, true}};
    // Vulkan leaves the signed remainders of negative numbers undefined.
    case Op::OpSRem:
    case Op::OpSMod:
      return {{at::OpSRem::kOperand1, most_signed}, {at::OpSRem::kOperand2, most_signed, true}};
    case Op::OpShiftLeftLogical:
    case Op::OpShiftRightLogical:
    case Op::OpShiftRightArithmetic:
      return {{at::OpShiftLeftLogical::kShift, width - 1}};
    case Op::OpBitFieldInsert:
      return {{at::OpBitFieldInsert::kOffset, width / 2},
              {at::OpBitFieldInsert::kCount, width / 2}};
    case Op::OpBitFieldSExtract:
    case Op::OpBitFieldUExtract:
      return {{at::OpBitFieldUExtract::kOffset, width / 2},
              {at::OpBitFieldUExtract::kCount, width / 2}};
    case Op::OpVectorExtractDynamic:
      return {{at::OpVectorExtractDynamic::kIndex, last_lane()}};
    case Op::OpVectorInsertDynamic:
      return {{at::OpVectorInsertDynamic::kIndex, last_lane()}};
    default:
      return {};
  }
}

bool IsInRange(Id value, const OperandRange& range, DefinitionOf def) {
  const Inst inst = def(value);
  uint64_t most = MostOfMasked(inst, def);
  SmallVector<uint64_t> set_bits = ScalarsOf(inst);
  if (inst.Is(Op::OpBitwiseOr)) {
    const Inst constant = def(inst.word(at::OpBitwiseOr::kOperand2));
    const uint64_t either =
        MostOfMasked(def(inst.word(at::OpBitwiseOr::kOperand1)), def) | MostOfConstant(constant);
    most = kAnything >> std::countl_zero(either | 1);
    set_bits = ScalarsOf(constant);
  }
  return most <= range.most &&
         (!range.excludes_zero || (!set_bits.empty() && std::ranges::min(set_bits) > 0));
}

bool IsTotal(const Module& module, const NewInst& inst, DefinitionOf def) {
  // With it, an execution mode may make the result undefined where it would be infinite or a NaN.
  if (module.Has(spv::Capability::FloatControls2)) {
    const auto holds_floats = [&](Id id) {
      const Type type = module.type(id);
      return type.scalar().is_float() || type.Is(Op::OpTypeMatrix);
    };
    const auto is_float = [&](Operand word) {
      return word.kind == WordKind::kId && holds_floats(def(word.value).type_id());
    };
    if (holds_floats(inst.type) || std::ranges::any_of(inst.operands, is_float)) return false;
  }
  switch (inst.opcode) {
    case Op::OpConvertFToS:
    case Op::OpConvertFToU:
    case Op::OpFRem:
    case Op::OpFMod:
    case Op::OpControlBarrier:
      return false;
    case Op::OpFDiv:
      return IsNormalFloatConstant(def(inst.operands[at::OpFDiv::kOperand2].value));
    case Op::OpExtInst:
      return IsTotalGlslFunction(inst.operands[at::OpExtInst::kInstruction].value);
    case Op::OpVariable:
      return inst.operands.size() > at::OpVariable::kInitializer;
    default:
      return ClassOf(inst.opcode) != OpcodeClass::kDerivative &&
             std::ranges::all_of(SafeRanges(module, inst, def), [&](const OperandRange& range) {
               return IsInRange(inst.operands[range.position].value, range, def);
             });
  }
}

}  // namespace morph
