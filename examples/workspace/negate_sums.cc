#include "passes/services.h"
#include "steps.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeFunctions(run, [&](Function function) {
    for (Block block : function.blocks()) {
      for (Inst inst : block.instructions()) {
        if (!inst.Is(Op::OpIAdd) || !run.ChanceHolds()) continue;
        mycc::NegateSum step;
        step.set_sum_id(inst.id());
        step.set_fresh_id(run.FreshId());
        run.Try(step);
      }
    }
  });
}

const RegisterPass kPass({
    .name = "negate_sums",
    .summary = "Negates some sums.",
    .chance = {20, 90},
    .run = Run,
});

}  // namespace
}  // namespace morph
