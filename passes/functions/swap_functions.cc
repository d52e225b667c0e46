#include <cstdint>

#include "passes/services.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

// Moving a function takes time in proportion to its size, so larger ones move less often.
constexpr uint32_t kValuesMovedFreely = 500;

void Run(PassRun& run) {
  const uint32_t count = run.module().function_bound() - 1;
  if (count < 2 || !run.ChanceHolds()) return;
  const Function a(run.module(), run.random().Between(1, count));
  const Function b(run.module(), (a.index() + run.random().Below(count - 1)) % count + 1);
  const auto size = [&](Function function) {
    return run.context().pools().Values(function, ValueGroup::Any()).size();
  };
  if (run.random().Below(size(a) + size(b)) > kValuesMovedFreely) return;
  proto::TransformationSwapTwoFunctions step;
  step.set_function_id1(a.id());
  step.set_function_id2(b.id());
  run.Try(step);
}

const RegisterPass kPass({
    .name = "swap_functions",
    .summary = "Reorders the functions of the module.",
    .chance = {20, 90},
    .run = Run,
});

}  // namespace
}  // namespace morph
