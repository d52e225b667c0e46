#include <cstddef>

#include "passes/matches.h"
#include "passes/services.h"
#include "proto/switches.pb.h"
#include "transformations/switches/switch_parts.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  constexpr size_t kMostCases = 16;
  AtSomeMatches(run, Op::OpSwitch, [&](Inst inst) {
    const Switch parts(inst.block());
    if (parts.cases.empty() || parts.cases.size() > kMostCases ||
        !Arms(run.context(), parts.header).are_apart)
      return;
    proto::TransformationReplaceSwitchWithIfChain step;
    step.set_header_id(parts.header.id());
    BoolType(run);
    for (const Switch::Case& entry : parts.cases) {
      Splat(run, parts.selector.type(), entry.literal);
      for (int i = 0; i < 3; ++i) step.add_fresh_id(run.FreshId());
    }
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "replace_switches_with_if_chains",
    .summary = "Turns switches into chains of ifs.",
    .chance = {10, 50},
    .then = {"swap_conditional_branch_operands", "replace_branches_with_switches"},
    .run = Run,
});

}  // namespace
}  // namespace morph
