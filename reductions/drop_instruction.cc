// Drops one instruction and spares what fed it. That leaves dead code, which is enough for many a
// crash. Its uses get a zero, or if it is a pointer they go too. It is of no use for a wrong
// result, so choice 0 waits until the test has shown that it needs dead code.

#include "reducer/reduction.h"

namespace morph {
namespace {

bool HasDeadCode(const Opportunities& found) {
  for (Inst inst : found.module().instructions()) {
    if (inst.block() && found.IsUnused(inst)) return true;
  }
  return false;
}

void Find(Opportunities& found) {
  if (HasDeadCode(found) != (found.choice() == 0)) return;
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
    .turns = {39, 160},
    .find = Find,
});

}  // namespace
}  // namespace morph
