#include "passes/services.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeBlocks(run, [&](Block block) {
    proto::TransformationMergeBlocks step;
    step.set_block_id(block.id());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "merge_blocks",
    .summary = "Merges blocks into their predecessors.",
    .chance = {20, 70},
    .then = {"permute_instructions"},
    .run = Run,
});

}  // namespace
}  // namespace morph
