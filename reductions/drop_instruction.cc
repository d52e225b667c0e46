// Drops one instruction and spares what fed it. That leaves dead code, which is enough for many a
// crash. Its uses get a zero, or if it is a pointer they go too.

#include "reducer/reduction.h"

namespace morph {
namespace {

void Find(Opportunities& found) {
  for (Inst inst : found.module().instructions()) {
    if (!inst.block() || inst.ShapesControlFlow()) continue;
    found.Add(inst, [=](Draft& draft) {
      draft.KeepAllCode();
      draft.Remove(inst);
    });
  }
}

const RegisterReduction kRegistered({
    .name = "drop_instruction",
    .summary = "Drops an instruction, and keeps what fed it as dead code",
    .turns = {44},
    .find = Find,
});

}  // namespace
}  // namespace morph
