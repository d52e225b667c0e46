// + %fresh = OpFunctionCall %result %callee %arguments...
//
// Dead code may call any function. Live code may call one that is livesafe.

#include "core/plugin.h"
#include "core/rules/calls.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationFunctionCall;

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Function callee = module.function(step.callee_id());
  const Inst point = Find(module, step.instruction_to_insert_before());
  SmallVector<Inst> arguments;
  for (Id id : step.argument_id()) arguments.push_back(module.value(id));

  Verdict verdict = CheckInsertionPoint(point).And(CheckArguments(context, callee, arguments));
  for (Inst argument : arguments) {
    verdict =
        verdict.Require(context.IsAvailable(argument, point), "an argument is not available there")
            .And(CheckNewUse(context, argument, point));
  }
  if (verdict.is_inapplicable()) return verdict;
  verdict = verdict.And(CheckNewCall(context, point, callee));
  if (context.IsDead(point)) return verdict;
  for (Inst argument : arguments)
    verdict = verdict.And(CheckLiveArgument(context, argument, point));
  return verdict.Prove(PointToDistinctLocals(module, arguments), "the pointers may alias");
}

void Apply(Context& context, const Message& step) {
  const Function callee = context.module().function(step.callee_id());
  const Inst point = Find(context.module(), step.instruction_to_insert_before());
  ExtendInterfacesForCall(context, point.function(), callee);
  context.Edit().InsertBefore(
      point,
      NewInst{Op::OpFunctionCall, callee.definition().type_id(), step.fresh_id(), {callee.id()}}
          .AddIds(step.argument_id()));
}

const RegisterTransformation kKind("Calls a function from dead code, or a livesafe one from any.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
