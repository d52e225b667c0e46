#include "passes/dead_points.h"
#include "passes/services.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeBlocks(run, [&](Block block) {
    if (block.terminator().Is(Op::OpBranch)) AddDeadBlockAfter(run, block);
  });
}

const RegisterPass kPass({
    .name = "add_dead_blocks",
    .summary = "Adds blocks that never run.",
    .chance = {20, 90},
    .then = {"obfuscate_constants", "add_stores", "inject_operations", "add_dead_synchronization",
             "add_loads", "add_dead_breaks", "split_blocks",
             "replace_branches_from_dead_blocks_with_exits"},
    .run = Run,
});

}  // namespace
}  // namespace morph
