// + %a0 = OpBitFieldUExtract %type %a %uint_0 %uint_1
// + %b0 = OpBitFieldUExtract %type %b %uint_0 %uint_1
// + %bit0 = OpBitwiseOr %type %a0 %b0
// + ...
// + %low = OpBitFieldInsert %type %bit0 %bit1 %uint_1 %uint_1
// + ...
// + %all = OpBitFieldInsert %type %rest %bit31 %uint_31 %uint_1
//   %result = OpBitwiseOr %type %a %b
//
// Likewise OpBitwiseAnd, OpBitwiseXor and OpNot. %all equals %result.

#include <cstdint>

#include "core/plugin.h"
#include "core/rules/rewrites.h"
#include "proto/values.pb.h"
#include "transformations/known_values.h"

namespace morph {
namespace {

using Message = proto::TransformationAddBitInstructionSynonym;

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst inst = module.value(step.instruction_result_id());
  const uint32_t width = inst.type().scalar().width();
  Verdict verdict =
      Verdict()
          .Require(IsBitwise(inst), "the instruction is missing, or not a bitwise operation")
          .Require(inst.type().scalar().is_int() && context.TraitsOf(inst.type()).is_data(),
                   "the type has rules of its own")
          .Require(HasBitFields(module), "the module's capabilities allow no bit fields")
          .Require(static_cast<uint32_t>(step.fresh_ids_size()) == IdsToGoBitByBit(inst),
                   "the number of fresh ids is wrong")
          .Vouch(width == 32, "the environment has no bit fields of that width");
  if (verdict.is_inapplicable()) return verdict;
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    verdict = verdict.Require(inst.operand(i).type() == inst.type(), "an operand differs in sign");
  }
  for (uint32_t bit = 0; bit < width; ++bit) {
    verdict = verdict.Require(FindWord(context, bit), "the constant for an offset is missing");
  }
  return verdict;
}

void Apply(Context& context, const Message& step) {
  const Inst inst = context.module().value(step.instruction_result_id());
  int used = 0;
  const auto add = [&](Op opcode, absl::Span<const Id> operands) {
    const Id id = step.fresh_ids(used++);
    context.Edit().InsertBefore(inst, NewInst{opcode, inst.type_id(), id}.AddIds(operands));
    return id;
  };
  const Id one = FindWord(context, 1).id();
  SmallVector<Id> bits;
  for (uint32_t bit = 0; bit < inst.type().scalar().width(); ++bit) {
    SmallVector<Id> operands;
    for (Id operand : inst.WordsFrom(0)) {
      operands.push_back(add(Op::OpBitFieldUExtract, {operand, FindWord(context, bit).id(), one}));
    }
    bits.push_back(add(inst.opcode(), operands));
  }
  Id all = bits.front();
  for (uint32_t bit = 1; bit < bits.size(); ++bit) {
    all = add(Op::OpBitFieldInsert, {all, bits[bit], FindWord(context, bit).id(), one});
  }
  // One use of an irrelevant operand may later change without the others.
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    if (!CanHaveSynonyms(context, inst.operand(i))) return;
  }
  RecordSynonym(context, {context.module().value(all)}, {inst});
}

const RegisterTransformation kKind("Repeats a bitwise operation one bit at a time.", Check, Apply);

}  // namespace
}  // namespace morph
