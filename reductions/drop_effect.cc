// Drops a store, a barrier, a call or another instruction that is there for its effect. The sweep
// takes what fed it, so this leaves the slice of the effects that matter.

#include "core/analysis/pointers.h"
#include "reducer/reduction.h"

namespace morph {
namespace {

void Find(Opportunities& found) {
  for (Inst inst : found.module().instructions()) {
    if (!inst.block() || inst.ShapesControlFlow() || !HasEffect(inst.opcode(), inst.IsValue()))
      continue;
    // Choice 0 is for what shows outside, since other stores go once nothing reads them.
    const bool is_private = inst.Is(Op::OpStore) && IsInvocationPrivate(inst.operand(0)) &&
                            inst.operand(0).type().storage_class() != spv::StorageClass::Output;
    if ((is_private || inst.Is(Op::OpFunctionCall)) != (found.choice() == 1)) continue;
    found.Add(inst, [=](Draft& draft) { draft.Remove(inst); });
  }
}

const RegisterReduction kRegistered({
    .name = "drop_effect",
    .summary = "Drops a store, a call or another effect, with what fed it",
    .turns = {20, 42},
    .find = Find,
});

}  // namespace
}  // namespace morph
