// + %fresh = OpTypeBool

#include "core/plugin.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddTypeBoolean;

Verdict Check(const Context& context, const Message& /*step*/) {
  return Verdict().Require(!context.FindType({Op::OpTypeBool}), "the type already exists");
}

void Apply(Context& context, const Message& step) {
  context.Edit().AddGlobal({Op::OpTypeBool, 0, step.fresh_id()});
}

const RegisterTransformation kKind("Declares the bool type.", Check, Apply, StepRole::kSupporting);

}  // namespace
}  // namespace morph
