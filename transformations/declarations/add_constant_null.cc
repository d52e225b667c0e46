// + %fresh = OpConstantNull %type

#include "core/plugin.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddConstantNull;

Verdict Check(const Context& context, const Message& step) {
  const Traits traits = context.TraitsOf(context.module().type(step.type_id()));
  return Verdict()
      .Require(!traits.Has(Traits::kNotData | Traits::kRuntimeArray | Traits::kOpaque),
               "the type is missing, or has no null")
      .Vouch(traits.is_data(), "the module may not have a null of that type");
}

void Apply(Context& context, const Message& step) {
  context.Edit().AddGlobal({Op::OpConstantNull, step.type_id(), step.fresh_id()});
}

const RegisterTransformation kKind("Declares a null constant.", Check, Apply,
                                   StepRole::kSupporting);

}  // namespace
}  // namespace morph
