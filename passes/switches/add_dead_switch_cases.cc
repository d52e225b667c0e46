#include "passes/matches.h"
#include "passes/services.h"
#include "passes/unknowns.h"
#include "proto/switches.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeMatches(run, Op::OpSwitch, [&](Inst inst) {
    proto::TransformationAddDeadSwitchCase step;
    step.set_header_id(inst.block().id());
    step.set_fresh_id(run.FreshId());
    // Close together, cases suit a jump table.
    step.set_literal(run.random().Percent(70) ? run.random().Below(8) : run.random().Bits());
    step.set_falls_into_id(run.random().Pick(inst.block().Successors()).id());
    const Use selector = inst.use(at::OpSwitch::kSelector);
    if (run.Try(step) && selector.value().IsConstant()) MakeOpaque(run, selector);
  });
}

const RegisterPass kPass({
    .name = "add_dead_switch_cases",
    .summary = "Adds cases that are never taken.",
    .chance = {30, 90},
    .then = {"add_stores", "inject_operations", "replace_branches_from_dead_blocks_with_exits"},
    .run = Run,
});

}  // namespace
}  // namespace morph
