#include <cstdint>
#include <numeric>

#include "passes/services.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeFunctions(run, [&](Function function) {
    const uint32_t count = function.type().word_count() - at::OpTypeFunction::kParameter0Type;
    if (count < 2 || !run.ChanceHolds()) return;
    SmallVector<uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    run.random().Shuffle(order);
    proto::TransformationPermuteFunctionParameters step;
    step.set_function_id(function.id());
    step.mutable_permutation()->Add(order.begin(), order.end());
    step.set_function_type_fresh_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "permute_function_parameters",
    .summary = "Reorders the parameters of functions.",
    .chance = {30, 90},
    .run = Run,
});

}  // namespace
}  // namespace morph
