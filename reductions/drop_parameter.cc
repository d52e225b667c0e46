// Drops a function's parameter with its arguments, or makes the function return nothing.

#include "reducer/reduction.h"

namespace morph {
namespace {

// Gives it a type of its own to edit, since other functions may share the old one.
void Retype(Draft& draft, Function function, absl::FunctionRef<void(NewInst&)> edit) {
  NewInst type = function.type().Copy();
  edit(type);
  draft.Change(function.definition()).operands[at::OpFunction::kFunctionType] = draft.Declare(type);
}

void DropParameter(Draft& draft, Function function, uint32_t index) {
  Retype(draft, function, [&](NewInst& type) {
    type.operands.erase(type.operands.begin() + at::OpTypeFunction::kParameter0Type + index);
  });
  const Inst parameter = function.Parameters()[index];
  if (parameter.type().storage_class() == spv::StorageClass::Function && function.entry()) {
    draft.InsertAtTop(function.entry(), {Op::OpVariable,
                                         parameter.type_id(),
                                         parameter.id(),
                                         {Literal(spv::StorageClass::Function)}});
  }
  draft.Remove(parameter);
  for (Inst call : function.Calls())
    draft.RemoveWords(call, at::OpFunctionCall::kArgument0 + index);
}

void DropResult(Draft& draft, Function function) {
  const Id nothing = draft.Declare({Op::OpTypeVoid});
  Retype(draft, function, [&](NewInst& type) { type.operands.front() = nothing; });
  draft.Change(function.definition()).type = nothing;
  for (Block block : function.blocks()) {
    if (!block.terminator().Is(Op::OpReturnValue)) continue;
    draft.Keep(block.terminator().operand(0));
    draft.Change(block.terminator()) = {Op::OpReturn};
  }
  for (Inst call : function.Calls()) {
    draft.InsertBefore(call, {call.opcode(), nothing, draft.FreshId(), call.Copy().operands});
    draft.Remove(call);
  }
}

void Find(Opportunities& found) {
  for (Function function : found.module().Functions()) {
    const SmallVector<Inst> parameters = function.Parameters();
    for (uint32_t i = 0; i < parameters.size(); ++i) {
      found.Add(parameters[i], [=](Draft& draft) { DropParameter(draft, function, i); });
    }
    if (function.definition().type().is_void()) continue;
    found.Add(function.definition(), [=](Draft& draft) { DropResult(draft, function); });
  }
}

const RegisterReduction kRegistered({
    .name = "drop_parameter",
    .summary = "Drops a function's parameter or result",
    .turns = {108},
    .find = Find,
    .is_one_at_a_time = true,
});

}  // namespace
}  // namespace morph
