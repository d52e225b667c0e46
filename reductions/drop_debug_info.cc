// Drops names, source text, line information and non-semantic instructions.

#include "reducer/reduction.h"

namespace morph {
namespace {

void Find(Opportunities& found) {
  for (Inst inst : found.module().instructions()) {
    // A string goes with its last use.
    const bool is_debug = ClassOf(inst.opcode()) == OpcodeClass::kDebug && !inst.Is(Op::OpString);
    if (is_debug || inst.IsDebugInfo()) found.Add(inst, [=](Draft& draft) { draft.Remove(inst); });
  }
}

const RegisterReduction kRegistered({
    .name = "drop_debug_info",
    .summary = "Drops names, lines and other debug information",
    .turns = {10},
    .find = Find,
});

}  // namespace
}  // namespace morph
