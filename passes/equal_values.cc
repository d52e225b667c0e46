#include "passes/equal_values.h"

#include <algorithm>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/rules/rewrites.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "proto/values.pb.h"

namespace morph {

void AtSomeConstantUses(PassRun& run, absl::FunctionRef<bool(Use)> matches,
                        absl::FunctionRef<void(Use)> visit) {
  constexpr uint32_t kMostOperands = 16;
  SmallVector<Use> uses;
  const auto has_some = [&](Inst inst) {
    uses.clear();
    for (uint32_t i = 0; i < std::min(inst.word_count(), kMostOperands); ++i) {
      if (inst.operand(i).IsFixedConstant() && matches(inst.use(i)) &&
          CanHaveSynonyms(run.context(), inst.operand(i)) &&
          CheckComputedOperand(run.context(), inst.use(i)).is_certain()) {
        uses.push_back(inst.use(i));
      }
    }
    return !uses.empty();
  };
  AtSomeMatches(run, has_some, [&](Inst) { visit(run.random().Pick(uses)); });
}

Inst ConstantWithBits(PassRun& run, Type type, absl::Span<const uint64_t> bits) {
  SmallVector<Id> parts;
  for (uint64_t part : bits) parts.push_back(Splat(run, type.scalar(), part).id());
  if (!type.is_vector()) return run.module().def(parts.empty() ? 0 : parts.front());
  return CompositeConstant(run, type, parts);
}

Inst AddEquation(PassRun& run, Inst point, Op opcode, absl::Span<const Inst> operands) {
  proto::TransformationEquationInstruction step;
  step.set_opcode(static_cast<uint32_t>(opcode));
  for (Inst operand : operands) step.add_in_operand_id(operand.id());
  *step.mutable_instruction_to_insert_before() = Describe(point);
  step.set_fresh_id(run.FreshId());
  run.Try(step);
  return run.module().def(step.fresh_id());
}

bool UseSynonym(PassRun& run, Use use, Inst synonym) {
  if (!run.context().IsAvailable(synonym, use.point())) return false;
  proto::TransformationReplaceIdWithSynonym step;
  *step.mutable_id_use_descriptor() = Describe(use);
  step.set_synonymous_id(synonym.id());
  return run.Try(step);
}

bool UseEqualConstant(PassRun& run, Use use, Inst constant) {
  if (!constant || constant == use.value()) return false;
  if (!run.context().facts().synonyms().AreEqual({use.value()}, {constant})) {
    proto::TransformationRecordSynonymousConstants step;
    step.set_constant1_id(use.value().id());
    step.set_constant2_id(constant.id());
    run.Try(step);
  }
  return UseSynonym(run, use, constant);
}

}  // namespace morph
