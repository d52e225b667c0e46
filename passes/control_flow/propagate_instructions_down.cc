#include <algorithm>

#include "core/rules/code_motion.h"
#include "passes/services.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeInstructions(run, [&](Inst inst) {
    if (!IsPureValue(inst)) return;
    proto::TransformationPropagateInstructionDown step;
    step.set_block_id(inst.block().id());
    step.set_result_id(inst.id());
    if (run.context().TraitsOf(inst.type()).is_data() && HasOnlyValueDecorations(inst)) {
      step.set_phi_fresh_id(run.FreshId());
    }
    SmallVector<Block> successors = inst.block().Successors();
    std::ranges::sort(successors, {}, &Block::id);
    successors.erase(std::ranges::unique(successors).begin(), successors.end());
    for (Block successor : successors) {
      proto::UInt32Pair& pair = *step.add_successor_id_to_fresh_id();
      pair.set_first(successor.id());
      pair.set_second(run.FreshId());
    }
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "propagate_instructions_down",
    .summary = "Moves instructions into their blocks' successors.",
    .chance = {20, 70},
    .then = {"permute_instructions", "permute_phi_operands", "apply_id_synonyms"},
    .run = Run,
});

}  // namespace
}  // namespace morph
