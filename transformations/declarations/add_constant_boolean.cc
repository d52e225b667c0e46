// + %fresh = OpConstantTrue %bool, or OpConstantFalse

#include "core/plugin.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddConstantBoolean;

Verdict Check(const Context& context, const Message& /*step*/) {
  return Verdict().Require(context.FindType({Op::OpTypeBool}), "the module has no bool type");
}

void Apply(Context& context, const Message& step) {
  NewInst constant = ScalarConstantOf(context.FindType({Op::OpTypeBool}), step.is_true());
  constant.result = step.fresh_id();
  const Inst added = context.Edit().AddGlobal(constant);
  if (step.is_irrelevant()) context.facts().MarkIrrelevant(added);
}

const RegisterTransformation kKind("Declares true or false.", Check, Apply, StepRole::kSupporting);

}  // namespace
}  // namespace morph
