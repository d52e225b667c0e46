
#include "passes/services.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeBlocks(run, [&](Block block) {
    proto::TransformationMoveBlockDown step;
    step.set_block_id(block.id());
    while (run.Try(step) && run.ChanceHolds()) {
    }
  });
}

const RegisterPass kPass({
    .name = "permute_blocks",
    .summary = "Moves blocks down their function's layout.",
    .chance = {20, 50},
    .run = Run,
});

}  // namespace
}  // namespace morph
