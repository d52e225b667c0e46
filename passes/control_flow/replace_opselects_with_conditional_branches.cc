#include <cstdint>

#include "passes/carve.h"
#include "passes/services.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

// Selects are rare, so this looks a little way past each instruction drawn.
Inst SelectNear(Inst inst) {
  for (int i = 0; i < 8 && inst.block() && !inst.Is(Op::OpSelect); ++i) inst = inst.next();
  return inst;
}

void Run(PassRun& run) {
  AtSomeInstructions(run, [&](Inst drawn) {
    const Inst select = SelectNear(drawn);
    const Inst condition = select.operand(at::OpSelect::kCondition);
    if (!select.Is(Op::OpSelect) || !condition.type().is_bool() ||
        !run.context().definedness().IsDefined(condition))
      return;
    proto::TransformationReplaceOpSelectWithConditionalBranch step;
    step.set_select_id(select.id());
    const uint32_t arms = run.random().Between(1, 3);
    if (arms & 1) step.set_true_block_id(run.FreshId());
    if (arms & 2) step.set_false_block_id(run.FreshId());
    if (!run.Try(step) && SplitBefore(run, select)) run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "replace_opselects_with_conditional_branches",
    .summary = "Turns OpSelects into branches and phis.",
    .chance = {30, 90},
    .then = {"propagate_instructions_up", "permute_phi_operands",
             "swap_conditional_branch_operands", "adjust_selection_controls"},
    .run = Run,
});

}  // namespace
}  // namespace morph
