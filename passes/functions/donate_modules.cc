#include <cstdint>
#include <vector>

#include "passes/dead_points.h"
#include "passes/functions/donation/calling.h"
#include "passes/functions/donation/donation.h"
#include "passes/services.h"

namespace morph {
namespace {

constexpr uint64_t kSmallestDonation = 40;
constexpr uint32_t kDraws = 12;

// A compiler drops a function that nothing calls before it looks at it.
void Call(PassRun& run, Function function, size_t older_code) {
  const Context& context = run.context();
  uint32_t spare_dead_blocks = 2;
  for (uint32_t i = 0; i < kDraws && older_code > 0 && !run.is_over(); ++i) {
    Inst point(run.module(), run.random().Pick(context.pools().code().first(older_code)));
    if (!CanInsertBefore(point) || (context.calls().EntryPointsReaching(point.function()).empty() &&
                                    !run.module().EntryPoints().empty())) {
      continue;
    }
    if (!context.facts().IsLivesafe(function) && !context.IsDead(point)) {
      if (spare_dead_blocks == 0) return;
      point = MakeDeadPoint(run, point);
      if (!point) continue;
      --spare_dead_blocks;
    }
    if (TryCall(run, function, point)) return;
  }
}

void Run(PassRun& run) {
  const bool is_first = run.allowance().donated == CodeAllowance().donated;
  if (run.donors().empty() || run.allowance().donated < kSmallestDonation ||
      !(is_first || run.ChanceHolds())) {
    return;
  }
  const Module& donor = run.donors()[run.random().Below(run.donors().size())];
  std::vector<Function> functions = donor.Functions();
  std::erase_if(functions, [](Function function) { return !function.entry(); });
  if (functions.empty()) return;
  const Function chosen = run.random().Pick(functions);
  const size_t older_code = run.context().pools().code().size();
  if (const Function function = Donate(run, chosen, run.random().Percent(60))) {
    Call(run, function, older_code);
  }
}

const RegisterPass kPass({
    .name = "donate_modules",
    .summary = "Takes a function from a donor, as dead or livesafe code, and calls it.",
    .chance = {20, 70},
    .then = {"add_function_calls", "add_stores"},
    .opens = true,
    .run = Run,
});

}  // namespace
}  // namespace morph
