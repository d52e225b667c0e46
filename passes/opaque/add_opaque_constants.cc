#include "passes/equal_values.h"
#include "passes/services.h"
#include "passes/sinks.h"
#include "passes/unknowns.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  // Conditions first: they are what keeps a compiler from removing dead code.
  const auto hide = [&](Use use) { MakeOpaque(run, use); };
  AtSomeConstantUses(run, [](Use use) { return use.value().type().is_bool(); }, hide);
  AtSomeConstantUses(
      run,
      [&](Use use) { return use.value().Is(Op::OpConstant) && Matters(run.context(), use.user()); },
      hide);
}

const RegisterPass kPass({
    .name = "add_opaque_constants",
    .summary = "Hides constants behind identities on inputs, with no need of facts.",
    .chance = {20, 60},
    .then = {"rewrite_integer_operations"},
    .run = Run,
});

}  // namespace
}  // namespace morph
