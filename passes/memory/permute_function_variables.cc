#include "passes/matches.h"
#include "passes/services.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeMatches(run, Op::OpVariable, [&](Inst variable) {
    const Inst earlier = PickValue(run, variable, ValueGroup::Pointers(),
                                   [](Inst value) { return value.IsVariable() && value.block(); });
    proto::TransformationSwapFunctionVariables step;
    step.set_result_id1(earlier.id());
    step.set_result_id2(variable.id());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "permute_function_variables",
    .summary = "Reorders the variables of functions.",
    .chance = {10, 60},
    .run = Run,
});

}  // namespace
}  // namespace morph
