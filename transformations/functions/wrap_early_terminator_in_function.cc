// - OpKill    (or OpUnreachable, or OpTerminateInvocation)
// + %fresh = OpFunctionCall %void %wrapper
// + OpReturn    (or OpReturnValue %value)

#include "core/plugin.h"
#include "core/rules/returns.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationWrapEarlyTerminatorInFunction;

Verdict Check(const Context& context, const Message& step) {
  const Inst terminator = Find(context.module(), step.early_terminator_instruction());
  const Function wrapper = FindTerminatorWrapper(context.module(), terminator.opcode());
  const Verdict verdict =
      Verdict()
          .Require(IsEarlyTerminator(terminator.opcode()),
                   "the instruction is missing, or not an early terminator")
          .Require(wrapper, "the wrapper function is missing")
          .Require(wrapper != terminator.function(), "the wrapper would call itself")
          .Prove(context.IsDead(terminator) || !context.facts().IsDead(wrapper.entry()),
                 "the wrapper is marked dead")
          .Vouch(!IsInAContinueConstruct(context.flow(), terminator.block()),
                 "a continue construct may not return");
  const Type type = terminator.function().definition().type();
  if (type.is_void()) return verdict;
  const Inst value = context.module().value(step.returned_value_id());
  return verdict
      .Require(context.IsAvailable(value, terminator),
               "the value is missing, or not available there")
      .Require(value.type() == type, "the value is not of the return type")
      .Vouch(context.TraitsOf(type).is_data(), "that value may not be returned")
      .And(CheckNewUse(context, value, terminator));
}

void Apply(Context& context, const Message& step) {
  const Inst terminator = Find(context.module(), step.early_terminator_instruction());
  const Inst wrapper = FindTerminatorWrapper(context.module(), terminator.opcode()).definition();
  Editor editor = context.Edit();
  editor.InsertBefore(terminator,
                      {Op::OpFunctionCall, wrapper.type_id(), step.fresh_id(), {wrapper.id()}});
  editor.Replace(terminator, terminator.function().definition().type().is_void()
                                 ? NewInst{Op::OpReturn}
                                 : NewInst{Op::OpReturnValue, 0, 0, {step.returned_value_id()}});
}

const RegisterTransformation kKind("Replaces an early terminator with a call to its wrapper.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
