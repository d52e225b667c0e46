// - ... %irrelevant ...
// + ... %replacement ...

#include "core/analysis/operand_roles.h"
#include "core/plugin.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceIrrelevantId;

Verdict Check(const Context& context, const Message& step) {
  const Use use = Find(context.module(), step.id_use_descriptor());
  const Inst replacement = context.module().value(step.replacement_id());
  const bool is_dead = context.IsDead(use.point());
  // A compiler may refuse a constant index that is out of range, even in dead code.
  const bool takes_any_value =
      RoleOf(context.types(), use) == Role::kFree || (is_dead && !use.user().IsAccessChain());
  return CheckReplacement(context, use, replacement)
      .Require(replacement.type() == use.value().type(), "the replacement is of another type")
      .Require(!replacement.type().is_pointer(), "a pointer is never irrelevant")
      .Prove(context.facts().IsIrrelevant(use.value()), "the id is not known to be irrelevant")
      .Prove(takes_any_value, "the operand is an index, a divisor or otherwise constrained")
      .Prove(is_dead || context.definedness().IsDefined(replacement),
             "the replacement may be undefined");
}

void Apply(Context& context, const Message& step) {
  context.Edit().SetOperand(Find(context.module(), step.id_use_descriptor()),
                            step.replacement_id());
}

const RegisterTransformation kKind("Replaces an irrelevant operand with any value.", Check, Apply);

}  // namespace
}  // namespace morph
