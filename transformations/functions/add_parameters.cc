// - %function = OpFunction %return None %old_type
// + %function = OpFunction %return None %new_type
//   its parameters
// + %new = OpFunctionParameter %type ...
//
// Every call passes the constants as well. The new parameters are irrelevant.

#include "core/plugin.h"
#include "core/rules/signatures.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddParameters;

Verdict CheckParameter(const Context& context, Type type, Inst constant) {
  return Verdict()
      .Require(type, "a type is missing")
      .Require(!type.is_void(), "a type is void")
      .Require(constant, "a constant is missing")
      .Require(constant.IsConstant(), "an argument is not a constant")
      .Require(constant.type() == type, "a constant is of another type")
      .Vouch(context.TraitsOf(type).is_data(), "that type may not be passed")
      .And(CheckNewUse(constant));
}

bool Extends(Type new_type, Type old_type, absl::Span<const Id> added) {
  SmallVector<Id> types = old_type.WordsFrom(at::OpTypeFunction::kReturnType);
  types.insert(types.end(), added.begin(), added.end());
  return new_type.WordsFrom(at::OpTypeFunction::kReturnType) == types;
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Function function = module.function(step.function_id());
  const Type new_type = module.type(step.new_type_id());
  const int count = step.new_parameter_id_size();
  Verdict verdict =
      CheckSignatureIsFree(function)
          .Require(step.new_parameter_type_size() == count && step.constant_id_size() == count,
                   "the lists differ in length")
          .Require(count > 0, "the lists are empty");
  for (int i = 0; i < count && !verdict.is_inapplicable(); ++i) {
    verdict = verdict.And(CheckParameter(context, module.type(step.new_parameter_type(i)),
                                         module.def(step.constant_id(i))));
  }
  return verdict.Require(new_type.Is(Op::OpTypeFunction), "the new type is not a function type")
      .Require(Extends(new_type, function.type(), step.new_parameter_type()),
               "the new type is not the old one followed by the new types");
}

void Apply(Context& context, const Message& step) {
  const Function function = context.module().function(step.function_id());
  Editor editor = context.Edit();
  for (int i = 0; i < step.new_parameter_id_size(); ++i) {
    const Inst added =
        AppendParameter(context, function, step.new_parameter_type(i), step.new_parameter_id(i));
    if (!added.type().is_pointer()) context.facts().MarkIrrelevant(added);
  }
  editor.SetOperand(function.definition().use(at::OpFunction::kFunctionType), step.new_type_id());
  const SmallVector<Operand> arguments(step.constant_id().begin(), step.constant_id().end());
  for (Inst call : function.Calls()) editor.AppendOperands(call, arguments);
}

const RegisterTransformation kKind("Appends irrelevant parameters to a function.", Check, Apply);

}  // namespace
}  // namespace morph
