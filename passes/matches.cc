#include "passes/matches.h"

#include <algorithm>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"

namespace morph {

void AtSomeMatches(PassRun& run, absl::FunctionRef<bool(Inst)> matches,
                   absl::FunctionRef<void(Inst)> visit) {
  constexpr uint32_t kMostVisits = 12;
  constexpr uint32_t kDrawsPerVisit = 32;
  SmallVector<Inst> visited;
  for (uint32_t i = 0; i < kMostVisits; ++i) {
    if (!run.ChanceHolds()) continue;
    const absl::Span<const uint32_t> code = run.context().pools().code();
    for (size_t draws = std::min<size_t>(code.size(), kDrawsPerVisit); draws > 0; --draws) {
      const Inst inst(run.module(), run.random().Pick(code));
      if (!inst.block() || !matches(inst)) continue;
      // Otherwise a module with one match would spend a whole run on it.
      if (std::ranges::count(visited, inst) == 0) {
        visited.push_back(inst);
        visit(inst);
      }
      break;
    }
  }
}

void AtSomeMatches(PassRun& run, Op opcode, absl::FunctionRef<void(Inst)> visit) {
  AtSomeMatches(run, [opcode](Inst inst) { return inst.Is(opcode); }, visit);
}

}  // namespace morph
