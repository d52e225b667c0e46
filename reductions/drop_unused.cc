// Drops what nothing uses or branches to, with all that only it needs: code and functions first
// (choice 0), and then declarations (choice 1).

#include "reducer/reduction.h"

namespace morph {
namespace {

void Find(Opportunities& found) {
  for (Inst inst : found.module().instructions()) {
    const bool is_code = static_cast<bool>(inst.function());
    if (!found.IsUnused(inst) || is_code != (found.choice() == 0)) continue;
    found.Add(inst, [=](Draft& draft) { draft.Release(inst); });
  }
}

const RegisterReduction kRegistered({
    .name = "drop_unused",
    .summary = "Drops unused code, unreachable blocks and unused declarations",
    .turns = {17, 10},
    .find = Find,
});

}  // namespace
}  // namespace morph
