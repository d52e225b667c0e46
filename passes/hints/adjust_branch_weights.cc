#include <cstdint>

#include "passes/matches.h"
#include "passes/services.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

// Of any magnitude, but two of them never overflow.
uint32_t PickWeight(Random& random) {
  const uint32_t bits = random.Between(1, 31);
  return random.Below(uint32_t{1} << bits);
}

void Run(PassRun& run) {
  AtSomeMatches(run, Op::OpBranchConditional, [&](Inst branch) {
    proto::TransformationAdjustBranchWeights step;
    *step.mutable_instruction_descriptor() = Describe(branch);
    step.mutable_branch_weights()->set_first(PickWeight(run.random()));
    step.mutable_branch_weights()->set_second(PickWeight(run.random()));
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "adjust_branch_weights",
    .summary = "Gives conditional branches random weights.",
    .chance = {10, 50},
    .run = Run,
});

}  // namespace
}  // namespace morph
