#include "passes/matches.h"
#include "passes/services.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeMatches(run, &Inst::IsAccessChain, [&](Inst chain) {
    proto::TransformationToggleAccessChainInstruction step;
    *step.mutable_instruction_descriptor() = Describe(chain);
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "toggle_access_chain_instruction",
    .summary = "Switches between OpAccessChain and OpInBoundsAccessChain.",
    .chance = {10, 60},
    .run = Run,
});

}  // namespace
}  // namespace morph
