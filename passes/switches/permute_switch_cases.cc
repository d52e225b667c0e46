#include <cstddef>

#include "passes/matches.h"
#include "passes/services.h"
#include "proto/switches.pb.h"
#include "transformations/switches/switch_parts.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeMatches(run, Op::OpSwitch, [&](Inst inst) {
    const size_t count = Switch(inst.block()).cases.size();
    if (count < 2) return;
    proto::TransformationSwapSwitchCases step;
    step.set_header_id(inst.block().id());
    step.set_second_index(run.random().Between(1, count - 1));
    step.set_first_index(run.random().Below(step.second_index()));
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "permute_switch_cases",
    .summary = "Reorders the cases of switches.",
    .chance = {20, 70},
    .run = Run,
});

}  // namespace
}  // namespace morph
