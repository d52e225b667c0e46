// + %fresh = OpUndef %type

#include "core/plugin.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddGlobalUndef;

Verdict Check(const Context& context, const Message& step) {
  const Traits traits = context.TraitsOf(context.module().type(step.type_id()));
  return Verdict()
      .Require(!traits.Has(Traits::kNotData), "the type is missing, void or a function type")
      .Vouch(traits.is_data(), "the module may not have an undefined value of that type");
}

void Apply(Context& context, const Message& step) {
  context.Edit().AddGlobal({Op::OpUndef, step.type_id(), step.fresh_id()});
}

const RegisterTransformation kKind("Declares an undefined value.", Check, Apply);

}  // namespace
}  // namespace morph
