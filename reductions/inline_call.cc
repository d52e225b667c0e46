// Moves a function that has one call into its caller, with the ids that it has. It must have one
// return, or else its caller must return right after the call.

#include "reducer/reduction.h"

namespace morph {
namespace {

// Null unless it has exactly one.
Inst OnlyReturn(Function function) {
  Inst only = function.module().none();
  for (Block block : function.blocks()) {
    if (!block.terminator().Is(Op::OpReturn, Op::OpReturnValue)) continue;
    if (only) return function.module().none();
    only = block.terminator();
  }
  return only;
}

// Without an `end` to go on from, the callee returns for its caller.
void Inline(Draft& draft, Inst call, Function callee, Inst end) {
  uint32_t argument = at::OpFunctionCall::kArgument0;
  for (Inst parameter : callee.Parameters()) {
    // The sweep could now see that nothing reads a variable, and inlining is to drop nothing.
    if (call.operand(argument).IsVariable()) draft.Keep(call.operand(argument));
    draft.Forward(parameter, call.word(argument++));
  }
  const Inst top = call.function().entry().label().next();
  const auto move = [&](Block block) {
    if (block != callee.entry()) draft.MoveBefore(call, block.label());
    for (Inst inst : block.instructions()) {
      if (inst != end) draft.MoveBefore(inst.IsVariable() ? top : call, inst);
    }
  };
  // The rest of the caller's block goes on from the block that returned, so that one is last.
  for (Block block : callee.blocks()) {
    if (block != end.block()) move(block);
  }
  if (end) move(end.block());
  draft.Remove(end ? end : call.next());
  draft.Remove(callee.entry().label());
  end.Is(Op::OpReturnValue) ? draft.Forward(call, end.word(0)) : draft.Remove(call);
}

void Find(Opportunities& found) {
  for (Function callee : found.module().Functions()) {
    const SmallVector<Inst> calls = callee.Calls();
    const Inst end = OnlyReturn(callee);
    if (calls.size() != 1 || !callee.entry() || callee.IsEntryPoint()) continue;
    if (!end && !(calls[0].type().is_void() && calls[0].next().Is(Op::OpReturn))) continue;
    found.Add(calls[0], [=](Draft& draft) { Inline(draft, calls[0], callee, end); });
  }
}

const RegisterReduction kRegistered({
    .name = "inline_call",
    .summary = "Inlines a function that is called once",
    .turns = {26},
    .find = Find,
});

}  // namespace
}  // namespace morph
