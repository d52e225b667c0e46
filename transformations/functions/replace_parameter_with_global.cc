// + %global = OpVariable %pointer Private %zero
//
// + OpStore %global %argument
// - %result = OpFunctionCall %return %function %argument
// + %result = OpFunctionCall %return %function
//
// - %parameter = OpFunctionParameter %type
//   the function's label and variables
// + %parameter = OpLoad %type %global

#include <cstdint>

#include "core/plugin.h"
#include "core/rules/signatures.h"
#include "core/rules/variables.h"
#include "core/rules/zeros.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceParameterWithGlobal;

ScratchVariable GlobalFor(const Context& context, const Message& step, Inst parameter) {
  return {step.global_variable_fresh_id(), static_cast<uint32_t>(spv::StorageClass::Private),
          FindZero(context, parameter.type(), Relevance::kRelevant).id(), parameter.type(),
          parameter.function()};
}

Verdict Check(const Context& context, const Message& step) {
  const Inst parameter = context.module().def(step.parameter_id());
  const ScratchVariable global = GlobalFor(context, step, parameter);
  return CheckParameterCanGo(parameter)
      .Require(global.initializer, "the zero of the parameter's type is missing")
      .And(global.Check(context))
      .Prove(!context.TraitsOf(parameter.type()).Has(Traits::kRelaxedPrecision),
             "a store may lose precision");
}

void Apply(Context& context, const Message& step) {
  const Inst parameter = context.module().def(step.parameter_id());
  const Function function = parameter.function();
  Editor editor = context.Edit();
  const Inst global = GlobalFor(context, step, parameter).Add(context);
  if (context.facts().IsIrrelevant(parameter) && context.definedness().IsDefined(parameter)) {
    context.facts().MarkPointeeIrrelevant(global);
  }
  const uint32_t position = ArgumentPosition(parameter);
  for (Inst call : function.Calls()) {
    editor.InsertBefore(call, {Op::OpStore, 0, 0, {global.id(), call.word(position)}});
    RemoveArguments(context, call, {position});
  }
  TurnParameterInto(context, parameter, {Op::OpLoad, parameter.type_id(), 0, {global.id()}});
  UpdateFunctionType(context, function, step.function_type_fresh_id());
}

const RegisterTransformation kKind("Passes an argument through a Private variable.", Check, Apply);

}  // namespace
}  // namespace morph
