#include "passes/services.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeBlocks(run, [&](Block block) {
    if (!block.terminator().Is(Op::OpBranchConditional)) return;
    proto::TransformationSwapConditionalBranchOperands step;
    *step.mutable_instruction_descriptor() = Describe(block.terminator());
    step.set_fresh_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "swap_conditional_branch_operands",
    .summary = "Negates the conditions of branches and swaps their labels.",
    .chance = {10, 50},
    .run = Run,
});

}  // namespace
}  // namespace morph
