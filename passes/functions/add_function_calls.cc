#include <cstdint>

#include "passes/functions/donation/calling.h"
#include "passes/services.h"

namespace morph {
namespace {

constexpr uint32_t kDraws = 3;
constexpr uint32_t kMostCallsPerRun = 4;

void Run(PassRun& run) {
  const uint32_t count = run.module().function_bound() - 1;
  uint32_t calls = 0;
  const auto call_before = [&](Inst point) {
    for (uint32_t i = 0; i < kDraws && calls < kMostCallsPerRun; ++i) {
      if (!TryCall(run, Function(run.module(), run.random().Between(1, count)), point)) continue;
      ++calls;
      return;
    }
  };
  // Most dead blocks hold little code, so points alone would seldom fall in one.
  AtSomeBlocks(run, [&](Block block) {
    if (run.context().facts().IsDead(block) && run.random().Coin()) {
      call_before(block.merge() ? block.merge() : block.terminator());
    }
  });
  AtSomePoints(run, call_before);
}

const RegisterPass kPass({
    .name = "add_function_calls",
    .summary = "Calls any function from dead code, and livesafe ones from live code.",
    .chance = {5, 30},
    .then = {"replace_irrelevant_ids"},
    .run = Run,
});

}  // namespace
}  // namespace morph
