// Moves a function that has one call and one return into its caller. Its ids stay as they are.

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

void Inline(Draft& draft, Inst call, Function callee, Inst end) {
  uint32_t argument = at::OpFunctionCall::kArgument0;
  for (Inst parameter : callee.Parameters()) draft.Forward(parameter, call.word(argument++));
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
  move(end.block());
  draft.Remove(end);
  draft.Remove(callee.entry().label());
  end.Is(Op::OpReturnValue) ? draft.Forward(call, end.word(0)) : draft.Remove(call);
}

void Find(Opportunities& found) {
  for (Function callee : found.module().Functions()) {
    const SmallVector<Inst> calls = callee.Calls();
    const Inst end = OnlyReturn(callee);
    if (calls.size() != 1 || !end || callee.IsEntryPoint()) continue;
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
