#include <cstdint>

#include "passes/services.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst inst) {
    proto::TransformationMoveInstructionDown step;
    for (uint32_t moves = run.random().Between(1, 4); moves > 0; --moves) {
      *step.mutable_instruction() = Describe(inst);
      if (!run.Try(step)) break;
    }
  });
}

const RegisterPass kPass({
    .name = "permute_instructions",
    .summary = "Moves instructions down their blocks.",
    .chance = {10, 40},
    .then = {"propagate_instructions_down"},
    .run = Run,
});

}  // namespace
}  // namespace morph
