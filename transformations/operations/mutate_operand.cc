// - ... %value ...
// + ... %replacement ...
//
// The only step that is meant to change results, and so emitted only under --mutate.

#include <vector>

#include "core/plugin.h"
#include "proto/operations.pb.h"
#include "transformations/operations/influence.h"

namespace morph {
namespace {

using Message = proto::TransformationMutateOperand;

Verdict Check(const Context& context, const Message& step) {
  const Use use = Find(context.module(), step.use());
  const Inst replacement = context.module().value(step.replacement_id());
  const Verdict verdict = CheckReplacement(context, use, replacement)
                              .Require(replacement.type() == use.value().type() &&
                                           context.TraitsOf(replacement.type()).is_data(),
                                       "the replacement is not data of the same type");
  if (verdict.is_inapplicable()) return verdict;
  return verdict
      .Prove(context.definedness().Of(replacement) != Definedness::Level::kUndefined,
             "the replacement may be undefined")
      .Prove(!context.facts().IsIrrelevant(replacement), "the replacement is irrelevant")
      .Prove(HarmlessInfluenceOf(context, use),
             "the change may reach a branch, an address or a divisor")
      .Mutate();
}

void Apply(Context& context, const Message& step) {
  const Use use = Find(context.module(), step.use());
  for (Inst changed : HarmlessInfluenceOf(context, use).value_or(std::vector<Inst>())) {
    context.facts().synonyms().Forget(changed.id());
    // So that no later step lets it decide anything.
    context.definedness().Worsen(changed, Definedness::Level::kSuspect);
  }
  context.Edit().SetOperand(use, step.replacement_id());
}

const RegisterTransformation kKind("Replaces an operand with another value, under --mutate.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
