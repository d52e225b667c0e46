// Drops a store, a barrier, a call or another instruction that is there for its effect. Choice 0 is
// for what shows outside. The sweep takes what fed it, which leaves the slice of the effects that
// matter. Choice 1 spares what fed it, which is enough for many a crash. Choice 2 is for the rest.
//
// Choice 0 only gives the last output a zero, so that store_early has somewhere to store.

#include "core/analysis/pointers.h"
#include "reducer/outputs.h"
#include "reducer/reduction.h"

namespace morph {
namespace {

void Find(Opportunities& found) {
  const Inst output = LastOutputWrite(found.module());
  const bool spares = found.choice() == 1, is_late = found.choice() == 2;
  for (Inst inst : found.module().instructions()) {
    if (!inst.block() || inst.ShapesControlFlow() || !HasEffect(inst.opcode(), inst.IsValue())) {
      continue;
    }
    const bool is_private = inst.Is(Op::OpStore) && IsInvocationPrivate(inst.operand(0)) &&
                            inst.operand(0).type().storage_class() != spv::StorageClass::Output;
    if (inst != output && (is_private || inst.Is(Op::OpFunctionCall)) != is_late) continue;
    found.Add(inst, [=](Draft& draft) {
      if (spares && inst.Is(Op::OpStore)) draft.Keep(inst.operand(at::OpStore::kObject));
      if (inst != output || spares || is_late) return draft.Remove(inst);
      const Inst pointer = inst.operand(0);
      draft.Change(inst) = {
          Op::OpStore, 0, 0, {pointer.id(), draft.Constant(pointer.type().pointee())}};
    });
  }
}

const RegisterReduction kRegistered({
    .name = "drop_effect",
    .summary = "Drops a store, a call or another effect, with what fed it",
    .turns = {20, 21, 38},
    .find = Find,
});

}  // namespace
}  // namespace morph
