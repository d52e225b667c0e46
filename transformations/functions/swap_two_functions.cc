// - %a = OpFunction ...    + %b = OpFunction ...
//   ...
// - %b = OpFunction ...    + %a = OpFunction ...

#include <utility>

#include "core/plugin.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationSwapTwoFunctions;

// Calls may refer forward, but reflection and debug information may not.
bool DependsOnOrder(const Module& module) {
  for (Function function : module.Functions()) {
    Inst before = function.definition().previous();
    while (before.Is(Op::OpLine, Op::OpNoLine)) before = before.previous();
    if (before.Is(Op::OpExtInst) && !module.IsGlobal(before)) return true;
    for (Use use : function.definition().uses()) {
      const Function user = use.user().function();
      if (user && user != function && !use.user().Is(Op::OpFunctionCall)) return true;
    }
  }
  return false;
}

Verdict Check(const Context& context, const Message& step) {
  const Function a = context.module().function(step.function_id1());
  const Function b = context.module().function(step.function_id2());
  return Verdict()
      .Require(a && b, "a function is missing")
      .Require(a != b, "the functions are the same")
      .Require(!a.entry() == !b.entry(), "an imported function would follow a definition")
      .Vouch(!DependsOnOrder(context.module()), "an instruction would refer forward");
}

void Apply(Context& context, const Message& step) {
  Function first = context.module().function(step.function_id1());
  Function second = context.module().function(step.function_id2());
  if (second.definition().IsBefore(first.definition())) std::swap(first, second);
  const Inst before_first = first.definition().previous();
  context.Edit().MoveFunctionAfter(second.end(), first);
  context.Edit().MoveFunctionAfter(before_first, second);
}

const RegisterTransformation kKind("Exchanges the places of two functions.", Check, Apply);

}  // namespace
}  // namespace morph
