// + %fresh = OpConstantComposite %type %constituents...

#include "core/plugin.h"
#include "core/rules/composites.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddConstantComposite;

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Type type = module.type(step.type_id());
  Verdict verdict =
      Verdict()
          .Require(type.is_composite(), "the type is not a composite")
          .Require(FillsComponents(type, step.constituent_id()),
                   "the constituents do not match the type")
          .Vouch(context.TraitsOf(type).is_data(), "there are no constants of that type");
  for (Id id : step.constituent_id()) {
    const Inst constituent = module.value(id);
    const bool is_undef = constituent.Is(Op::OpUndef) && module.IsGlobal(constituent);
    verdict = verdict
                  .Require(constituent.IsFixedConstant() || is_undef,
                           "a constituent is not a fixed constant")
                  .And(CheckNewUse(constituent));
  }
  return verdict;
}

void Apply(Context& context, const Message& step) {
  const Inst added = context.Edit().AddGlobal(
      NewInst{Op::OpConstantComposite, step.type_id(), step.fresh_id()}.AddIds(
          step.constituent_id()));
  if (step.is_irrelevant()) context.facts().MarkIrrelevant(added);
}

const RegisterTransformation kKind("Declares a composite constant.", Check, Apply,
                                   StepRole::kSupporting);

}  // namespace
}  // namespace morph
