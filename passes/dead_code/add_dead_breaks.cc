
#include "core/rules/exits.h"
#include "passes/services.h"
#include "passes/unknowns.h"
#include "proto/dead_code.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeBlocks(run, [&](Block from) {
    if (!from.terminator().Is(Op::OpBranch)) return;
    const SmallVector<Block> targets = BreakTargets(run.context(), from);
    if (targets.empty()) return;
    const Block to = run.random().Pick(targets);
    proto::TransformationAddDeadBreak step;
    step.set_from_block(from.id());
    step.set_to_block(to.id());
    step.set_break_condition_value(run.random().Coin());
    BoolConstant(run, step.break_condition_value());
    if (from.Successors().front() != to) {
      for (Inst phi : to.Phis())
        step.add_phi_id(PickValueOrZero(run, from.terminator(), phi.type()).id());
    }
    if (run.Try(step)) MakeBranchOpaque(run, from);
  });
}

const RegisterPass kPass({
    .name = "add_dead_breaks",
    .summary = "Adds breaks that are never taken.",
    .chance = {5, 80},
    .then = {"obfuscate_constants", "replace_irrelevant_ids"},
    .run = Run,
});

}  // namespace
}  // namespace morph
