// - %result = OpFunctionCall %return %function %a %other %b
// + %packed = OpCompositeConstruct %struct %a %b
// + %result = OpFunctionCall %return %function %other %packed
//
// - %p = OpFunctionParameter %A
//   %kept = OpFunctionParameter %Other
// - %q = OpFunctionParameter %B
// + %fresh = OpFunctionParameter %struct
//   the function's label and variables
// + %q = OpCompositeExtract %B %fresh 1
// + %p = OpCompositeExtract %A %fresh 0

#include <algorithm>
#include <cstdint>

#include "core/plugin.h"
#include "core/rules/signatures.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceParamsWithStruct;

SmallVector<Inst> ParametersOf(const Module& module, const Message& step) {
  SmallVector<Inst> parameters;
  for (Id id : step.parameter_id()) parameters.push_back(module.def(id));
  return parameters;
}

Type StructOf(const Context& context, absl::Span<const Inst> parameters) {
  NewInst shape = {Op::OpTypeStruct};
  for (Inst parameter : parameters) shape.AddIds({parameter.type_id()});
  return context.FindType(shape);
}

// A struct is judged as a whole, so one undefined member would spoil the others.
bool MixesInUndefined(const Context& context, Inst call, absl::Span<const Inst> parameters) {
  const Inst best = std::ranges::min(
      parameters, {}, [&](Inst parameter) { return context.definedness().Of(parameter); });
  return std::ranges::any_of(parameters, [&](Inst parameter) {
    return WouldSpoil(context, call.operand(ArgumentPosition(parameter)), best);
  });
}

Verdict Check(const Context& context, const Message& step) {
  const SmallVector<Inst> parameters = ParametersOf(context.module(), step);
  Verdict verdict = Verdict().Require(!parameters.empty() && parameters.size() <= kMaxParameters,
                                      "the list is empty, or too long");
  if (verdict.is_inapplicable()) return verdict;
  const Function function = parameters.front().function();
  for (Inst parameter : parameters) {
    verdict =
        verdict.And(CheckParameterCanGo(parameter))
            .Require(parameter.function() == function, "a parameter is another function's")
            .Require(std::ranges::count(parameters, parameter) == 1, "a parameter is repeated");
  }
  const Type type = StructOf(context, parameters);
  verdict =
      verdict.Require(type, "the struct type is missing")
          .Vouch(context.TraitsOf(type).is_ordinary(), "that struct may not be built or passed")
          .Prove(!context.TraitsOf(type).Has(Traits::kRelaxedPrecision),
                 "a member of the struct has relaxed precision");
  if (verdict.is_inapplicable()) return verdict;
  const FreshIdMap packed(step.caller_id_to_fresh_composite_id());
  for (Inst call : function.Calls()) {
    verdict = verdict.Require(packed.CanMap(context, call.id()), "a call has no fresh id")
                  .Prove(!MixesInUndefined(context, call, parameters),
                         "the struct would mix defined and undefined values");
  }
  return verdict;
}

void Apply(Context& context, const Message& step) {
  const SmallVector<Inst> parameters = ParametersOf(context.module(), step);
  const Function function = parameters.front().function();
  const Type type = StructOf(context, parameters);
  SmallVector<uint32_t> positions;
  for (Inst parameter : parameters) positions.push_back(ArgumentPosition(parameter));

  FreshIdMap packed(step.caller_id_to_fresh_composite_id());
  for (Inst call : function.Calls()) {
    NewInst construct = {Op::OpCompositeConstruct, type.id(), packed.Map(context, call.id())};
    for (uint32_t position : positions) construct.AddIds({call.word(position)});
    context.Edit().InsertBefore(call, construct);
    RemoveArguments(context, call, positions);
    context.Edit().AppendOperands(call, {construct.result});
  }
  const Inst whole = AppendParameter(context, function, type.id(), step.fresh_parameter_id());
  for (uint32_t i = 0; i < parameters.size(); ++i) {
    TurnParameterInto(
        context, parameters[i],
        {Op::OpCompositeExtract, parameters[i].type_id(), 0, {whole.id(), Literal(i)}});
  }
  UpdateFunctionType(context, function, step.fresh_function_type_id());
}

const RegisterTransformation kKind("Passes several arguments as one struct.", Check, Apply);

}  // namespace
}  // namespace morph
