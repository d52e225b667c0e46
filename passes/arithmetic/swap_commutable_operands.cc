#include "core/rules/rewrites.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "proto/arithmetic.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeMatches(run, IsCommutative, [&](Inst inst) {
    if (inst.word(0) == inst.word(1)) return;
    proto::TransformationSwapCommutableOperands step;
    *step.mutable_instruction_descriptor() = Describe(inst);
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "swap_commutable_operands",
    .summary = "Swaps the operands of commutative operations.",
    .chance = {20, 70},
    .run = Run,
});

}  // namespace
}  // namespace morph
