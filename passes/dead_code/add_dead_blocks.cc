
#include "passes/services.h"
#include "proto/dead_code.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeBlocks(run, [&](Block block) {
    if (!block.terminator().Is(Op::OpBranch)) return;
    proto::TransformationAddDeadBlock step;
    step.set_existing_block(block.id());
    step.set_condition_value(run.random().Coin());
    BoolConstant(run, step.condition_value());
    step.set_fresh_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "add_dead_blocks",
    .summary = "Adds blocks that never run.",
    .chance = {20, 90},
    .then = {"obfuscate_constants", "add_stores", "add_loads", "add_dead_breaks", "split_blocks",
             "replace_branches_from_dead_blocks_with_exits"},
    .run = Run,
});

}  // namespace
}  // namespace morph
