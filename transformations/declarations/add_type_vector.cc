// + %fresh = OpTypeVector %component count

#include "core/plugin.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddTypeVector;

NewInst Declaration(const Message& step) {
  return {Op::OpTypeVector,
          0,
          step.fresh_id(),
          {step.component_type_id(), Literal(step.component_count())}};
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  return Verdict()
      .Require(module.type(step.component_type_id()).is_scalar(),
               "the component type is not a scalar")
      .Require(IsVectorSize(module, step.component_count()), "no vector has that many components")
      .Require(!context.FindType(Declaration(step)), "the type already exists");
}

void Apply(Context& context, const Message& step) { context.Edit().AddGlobal(Declaration(step)); }

const RegisterTransformation kKind("Declares a vector type.", Check, Apply, StepRole::kSupporting);

}  // namespace
}  // namespace morph
