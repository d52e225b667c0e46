#include "passes/matches.h"
#include "passes/services.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  const auto is_dead_value = [&](Inst inst) {
    return run.context().IsDead(inst) && inst.IsValue();
  };
  AtSomeMatches(run, is_dead_value, [&](Inst inst) {
    proto::TransformationAddRelaxedDecoration step;
    step.set_result_id(inst.id());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "add_relaxed_decorations",
    .summary = "Lowers the precision of values in dead blocks.",
    .chance = {20, 90},
    .run = Run,
});

}  // namespace
}  // namespace morph
