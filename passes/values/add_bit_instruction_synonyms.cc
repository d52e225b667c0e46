#include <cstdint>

#include "core/rules/rewrites.h"
#include "passes/equal_values.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

constexpr uint32_t kWidth = 32;

bool IsWorthRepeating(const Context& context, Inst inst) {
  // One that follows a bit field is part of such a repetition, or already has one.
  if (!IsBitwise(inst) || inst.type().scalar().width() != kWidth ||
      inst.previous().Is(Op::OpBitFieldUExtract, Op::OpBitFieldInsert)) {
    return false;
  }
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    const Inst operand = inst.operand(i);
    if (operand.type() != inst.type() || !CanHaveSynonyms(context, operand)) return false;
  }
  return CanHaveSynonyms(context, inst);
}

void Run(PassRun& run) {
  if (!HasBitFields(run.module())) return;
  // Once a run, since it adds over a hundred instructions.
  bool is_done = false;
  const auto matches = [&](Inst inst) { return !is_done && IsWorthRepeating(run.context(), inst); };
  AtSomeMatches(run, matches, [&](Inst inst) {
    for (uint32_t bit = 0; bit < kWidth; ++bit) UintConstant(run, bit);
    proto::TransformationAddBitInstructionSynonym step;
    step.set_instruction_result_id(inst.id());
    for (uint32_t i = 0; i < IdsToGoBitByBit(inst); ++i) step.add_fresh_ids(run.FreshId());
    is_done = run.Try(step);
    if (is_done && !inst.uses().empty()) UseSynonym(run, *inst.uses().begin(), inst.previous());
  });
}

const RegisterPass kPass({
    .name = "add_bit_instruction_synonyms",
    .summary = "Repeats a bitwise operation one bit at a time.",
    .chance = {5, 20},
    .then = {"apply_id_synonyms"},
    .run = Run,
});

}  // namespace
}  // namespace morph
