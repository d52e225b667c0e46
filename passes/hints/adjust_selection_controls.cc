#include <cstdint>

#include "passes/matches.h"
#include "passes/services.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeMatches(run, Op::OpSelectionMerge, [&](Inst merge) {
    // None, Flatten and DontFlatten are 0, 1 and 2. This gives one of the other two.
    const uint32_t before = merge.word(at::OpSelectionMerge::kSelectionControl);
    proto::TransformationSetSelectionControl step;
    step.set_block_id(merge.block().id());
    step.set_selection_control((before + run.random().Between(1, 2)) % 3);
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "adjust_selection_controls",
    .summary = "Changes selections' flattening hints.",
    .chance = {10, 60},
    .run = Run,
});

}  // namespace
}  // namespace morph
