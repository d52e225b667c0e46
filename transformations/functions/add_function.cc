// + %fresh = OpFunction ...
// + ...
// + OpFunctionEnd
//
// Nothing calls it yet. Its blocks are dead, unless it is made livesafe: see draft/livesafe.h.

#include "core/plugin.h"
#include "proto/functions.pb.h"
#include "transformations/functions/draft/draft.h"
#include "transformations/functions/draft/livesafe.h"
#include "transformations/functions/draft/validity.h"

namespace morph {
namespace {

using Message = proto::TransformationAddFunction;

// Fills the draft with the function as it will be added.
Verdict Prepare(const Message& step, Draft& draft) {
  const Verdict verdict = draft.Read(step.instruction());
  if (verdict.is_inapplicable() || !step.is_livesafe()) return verdict;
  return MakeLivesafe(step, draft);
}

bool HasAllParameters(const Draft& draft) {
  const Type type = draft.recipient().module().type(
      draft.function().definition().word(at::OpFunction::kFunctionType));
  return draft.function().Parameters().size() + 1 >= type.word_count();
}

Verdict Check(const Context& context, const Message& step) {
  Draft draft(context);
  const Verdict verdict = Prepare(step, draft);
  if (verdict.is_inapplicable()) return verdict;
  const char* rule = UncheckedRuleOf(draft);
  if (rule != nullptr) {
    // The validator overlooks a parameter that is missing. Stored sequences hold such functions.
    return verdict.Vouch(false, rule)
        .Prove(HasAllParameters(draft), "it has fewer parameters than its type")
        .Prove(!step.is_livesafe(), "it holds what cannot be shown to be livesafe");
  }
  return step.is_livesafe() ? verdict.And(CheckLivesafe(draft)) : verdict;
}

void Apply(Context& context, const Message& step) {
  Draft draft(context);
  static_cast<void>(Prepare(step, draft));
  Facts& facts = context.facts();
  for (Inst drafted : draft.instructions()) {
    const Inst inst = context.Edit().Append(drafted.Copy());
    if (inst.Is(Op::OpLabel) && !step.is_livesafe()) facts.MarkDead(inst.block());
    if (inst.Is(Op::OpFunction) && step.is_livesafe()) facts.MarkLivesafe(inst.function());
    if (inst.Is(Op::OpVariable, Op::OpFunctionParameter) && inst.type().is_pointer() && inst.id() &&
        inst.id() != step.loop_limiter_variable_id()) {
      facts.MarkPointeeIrrelevant(inst);
    }
  }
}

const RegisterTransformation kKind("Adds a function that is dead, or safe to call from live code.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
