#include <algorithm>
#include <cstdint>

#include "core/analysis/call_graph.h"
#include "passes/services.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

constexpr uint32_t kMostAtOnce = 15;
constexpr uint32_t kMostInAll = 128;

void AddParameters(PassRun& run, Function function) {
  SmallVector<Id> types = function.type().WordsFrom(at::OpTypeFunction::kParameter0Type);
  if (types.size() >= kMostInAll) return;
  const uint32_t room = std::min<uint32_t>(kMostAtOnce, kMostInAll - types.size());
  proto::TransformationAddParameters step;
  for (uint32_t count = run.random().Between(1, room); count > 0; --count) {
    const Type type = PickVariableType(run);
    types.push_back(type.id());
    step.add_new_parameter_type(type.id());
    step.add_constant_id(Zero(run, type, Relevance::kIrrelevant).id());
    step.add_new_parameter_id(run.FreshId());
  }
  step.set_function_id(function.id());
  step.set_new_type_id(FunctionType(run, function.definition().type(), types).id());
  run.Try(step);
}

void Run(PassRun& run) {
  ForEachFunction(run, [&](Function function) {
    if (run.ChanceHolds() && IsInternal(function)) AddParameters(run, function);
  });
}

const RegisterPass kPass({
    .name = "add_parameters",
    .summary = "Gives functions irrelevant parameters, and passes zeros.",
    .chance = {5, 70},
    .then = {"replace_irrelevant_ids", "permute_function_parameters"},
    .run = Run,
});

}  // namespace
}  // namespace morph
