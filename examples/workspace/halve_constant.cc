// Halves a large constant. The reducer repeats that while the failure stays, so the result hints at
// the limit that a compiler gets wrong, such as the width of an immediate.
//
//   %c = OpConstant %uint 70000   =>   %c = OpConstant %uint 35000

#include <cstdint>

#include "reducer/reduction.h"

namespace morph {
namespace {

// Smaller ones are mostly indices, lengths and scopes.
constexpr uint32_t kLeastToHalve = 256;

void Find(Opportunities& found) {
  for (Inst inst : found.module().instructions()) {
    if (!inst.Is(Op::OpConstant) || !inst.type().is_int() || inst.type().width() != 32) continue;
    const uint32_t value = inst.word(0);
    if (value < kLeastToHalve) continue;
    found.Add(inst, [=](Draft& draft) { draft.Change(inst).operands[0].value = value / 2; });
  }
}

const RegisterReduction kRegistered({
    .name = "halve_constant",
    .summary = "Halves a large integer constant",
    // After the bundled reductions, when few constants are left.
    .turns = {200},
    .find = Find,
});

}  // namespace
}  // namespace morph
