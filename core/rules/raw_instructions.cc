#include "core/rules/raw_instructions.h"

#include <algorithm>
#include <cstdint>

#include "core/ir/module.h"
#include "core/verdict.h"
#include "spirv-tools/libspirv.h"

namespace morph {

SmallVector<Operand> Decode(const RawOperands& operands) {
  SmallVector<Operand> words;
  for (const proto::InstructionOperand& operand : operands) {
    const uint32_t type = operand.operand_type();
    const bool is_id = type >= SPV_OPERAND_TYPE_ID && type <= SPV_OPERAND_TYPE_SCOPE_ID;
    WordKind kind = is_id ? WordKind::kId : WordKind::kLiteral;
    for (uint32_t word : operand.operand_data()) {
      words.emplace_back(word, kind);
      kind = WordKind::kContinuation;
    }
  }
  return words;
}

NewInst Decode(const proto::Instruction& inst) {
  return {static_cast<Op>(inst.opcode()), inst.result_type_id(), inst.result_id(),
          Decode(inst.input_operand())};
}

RawOperands Encode(absl::Span<const Operand> operands) {
  RawOperands raw;
  for (Operand word : operands) {
    if (word.kind != WordKind::kContinuation) {
      raw.Add()->set_operand_type(word.kind == WordKind::kId ? SPV_OPERAND_TYPE_ID
                                                             : SPV_OPERAND_TYPE_LITERAL_INTEGER);
    }
    raw.rbegin()->add_operand_data(word.value);
  }
  return raw;
}

proto::Instruction Encode(const NewInst& inst) {
  proto::Instruction raw;
  raw.set_opcode(static_cast<uint32_t>(inst.opcode));
  raw.set_result_type_id(inst.type);
  raw.set_result_id(inst.result);
  *raw.mutable_input_operand() = Encode(inst.operands);
  return raw;
}

Verdict CheckWritten(const Module& module, const NewInst& inst,
                     absl::FunctionRef<bool(Id)> is_defined) {
  // Room for the opcode, type and result, and for the entry that a loop limiter gives a phi.
  constexpr uint32_t kSpareWords = 5;
  const auto is_known = [&](Operand word) {
    return word.kind != WordKind::kId || is_defined(word.value);
  };
  return Verdict()
      .Require(ClassOf(inst.opcode) != OpcodeClass::kUnknown, "an opcode is unknown")
      .Require(inst.operands.size() + kSpareWords <= kMaxInstructionWords,
               "an instruction is too long")
      .Require(inst.type == 0 || module.type(inst.type), "a result type is missing")
      .Require(std::ranges::all_of(inst.operands, is_known), "an operand is missing");
}

}  // namespace morph
