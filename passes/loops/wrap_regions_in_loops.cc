#include <cstdint>

#include "passes/carve.h"
#include "passes/services.h"
#include "passes/unknowns.h"
#include "proto/loops.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  constexpr uint32_t kMostBlocks = 12;
  AtSomePoints(run, [&](Inst point) {
    const Block entry = SplitBefore(run, point);
    if (!entry) return;
    const Block exit = PickExit(run, entry, kMostBlocks);
    if (exit.merge()) SplitBefore(run, exit.merge());
    BoolConstant(run, false);
    proto::TransformationWrapRegionInLoop step;
    step.set_entry_block_id(entry.id());
    step.set_exit_block_id(exit.id());
    step.set_header_fresh_id(run.FreshId());
    step.set_continue_fresh_id(run.FreshId());
    step.set_merge_fresh_id(run.FreshId());
    if (run.Try(step)) MakeBranchOpaque(run, run.module().block(step.continue_fresh_id()));
  });
}

const RegisterPass kPass({
    .name = "wrap_regions_in_loops",
    .summary = "Wraps regions in loops that run once.",
    .chance = {2, 10},
    .then = {"add_dead_breaks", "add_dead_continues", "adjust_loop_controls"},
    .run = Run,
});

}  // namespace
}  // namespace morph
