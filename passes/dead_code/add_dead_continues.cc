#include "core/rules/exits.h"
#include "passes/services.h"
#include "passes/unknowns.h"
#include "proto/dead_code.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeBlocks(run, [&](Block from) {
    const Inst loop = LoopToContinue(run.context(), from);
    if (!loop || !from.terminator().Is(Op::OpBranch)) return;
    proto::TransformationAddDeadContinue step;
    step.set_from_block(from.id());
    step.set_continue_condition_value(run.random().Coin());
    BoolConstant(run, step.continue_condition_value());
    const Block to = loop.operand(at::OpLoopMerge::kContinueTarget).block();
    for (Inst phi : to.Phis()) {
      step.add_phi_id(PickValueOrZero(run, from.terminator(), phi.type()).id());
    }
    if (run.Try(step)) MakeBranchOpaque(run, from);
  });
}

const RegisterPass kPass({
    .name = "add_dead_continues",
    .summary = "Adds continues that are never taken.",
    .chance = {5, 80},
    .then = {"obfuscate_constants"},
    .run = Run,
});

}  // namespace
}  // namespace morph
