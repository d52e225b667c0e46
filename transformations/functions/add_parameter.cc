//   %function = OpFunction %return None %type
//   its parameters
// + %fresh = OpFunctionParameter %parameter_type
//
// Each call passes a value of its own. The parameter is irrelevant, or its pointee is.

#include "absl/container/flat_hash_map.h"
#include "core/plugin.h"
#include "core/rules/signatures.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddParameter;

absl::flat_hash_map<Id, Id> ArgumentsByCall(const Message& step) {
  absl::flat_hash_map<Id, Id> arguments;
  for (const auto& pair : step.call_parameter_ids()) arguments[pair.first()] = pair.second();
  return arguments;
}

Verdict CheckCall(const Context& context, Inst call, Inst argument, Type type) {
  return CheckArgument(context, argument, call)
      .Require(argument.type() == type, "an argument is of another type")
      .Prove(!type.is_pointer() || context.IsDead(call) ||
                 context.facts().HasIrrelevantPointee(argument),
             "an argument's pointee is not known to be irrelevant");
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Function function = module.function(step.function_id());
  const Type type = module.type(step.parameter_type_id());
  Verdict verdict =
      CheckSignatureIsFree(function)
          .Require(!context.TraitsOf(type).Has(Traits::kNotData),
                   "the type is missing, void or a function type")
          .Require(function.Parameters().size() < kMaxParameters, "there are too many parameters")
          .Vouch(context.TraitsOf(type.is_pointer() ? type.pointee() : type).is_ordinary(),
                 "a parameter may not have that type");
  absl::flat_hash_map<Id, Id> arguments = ArgumentsByCall(step);
  for (Inst call : function.Calls()) {
    verdict = verdict.And(CheckCall(context, call, module.value(arguments[call.id()]), type));
  }
  return verdict;
}

void Apply(Context& context, const Message& step) {
  const Function function = context.module().function(step.function_id());
  const Inst parameter =
      AppendParameter(context, function, step.parameter_type_id(), step.parameter_fresh_id());
  if (parameter.type().is_pointer()) {
    context.facts().MarkPointeeIrrelevant(parameter);
  } else {
    context.facts().MarkIrrelevant(parameter);
  }
  const absl::flat_hash_map<Id, Id> arguments = ArgumentsByCall(step);
  for (Inst call : function.Calls()) context.Edit().AppendOperands(call, {arguments.at(call.id())});
  UpdateFunctionType(context, function, step.function_type_fresh_id());
}

const RegisterTransformation kKind("Appends an irrelevant parameter, with an argument per call.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
