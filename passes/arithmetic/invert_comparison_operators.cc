#include "core/analysis/comparisons.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "proto/arithmetic.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  const auto compares = [](Inst inst) { return Comparison::Of(inst.opcode()) != nullptr; };
  AtSomeMatches(run, compares, [&](Inst inst) {
    proto::TransformationInvertComparisonOperator step;
    step.set_operator_id(inst.id());
    step.set_fresh_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "invert_comparison_operators",
    .summary = "Turns comparisons into negations of their opposites.",
    .chance = {20, 50},
    .run = Run,
});

}  // namespace
}  // namespace morph
