#include "core/rules/code_motion.h"
#include "passes/services.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeInstructions(run, [&](Inst inst) {
    if (!IsPureValue(inst) || !run.context().TraitsOf(inst.type()).is_data()) return;
    proto::TransformationPropagateInstructionUp step;
    step.set_block_id(inst.block().id());
    step.set_result_id(inst.id());
    step.set_keep_decorations(true);
    for (Block predecessor : DistinctPredecessors(inst.block())) {
      proto::UInt32Pair& pair = *step.add_predecessor_id_to_fresh_id();
      pair.set_first(predecessor.id());
      pair.set_second(run.FreshId());
    }
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "propagate_instructions_up",
    .summary = "Moves instructions into their blocks' predecessors.",
    .chance = {20, 70},
    .then = {"permute_phi_operands", "merge_blocks", "flatten_conditional_branches"},
    .run = Run,
});

}  // namespace
}  // namespace morph
