
#include "passes/services.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeInstructions(run, [&](Inst first) {
    proto::TransformationSplitBlock step;
    *step.mutable_instruction_to_split_before() = Describe(first);
    step.set_fresh_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "split_blocks",
    .summary = "Splits blocks in two.",
    .chance = {10, 60},
    .then = {"add_dead_blocks", "add_dead_breaks", "permute_blocks"},
    .run = Run,
});

}  // namespace
}  // namespace morph
