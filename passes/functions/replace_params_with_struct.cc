#include <algorithm>
#include <cstdint>

#include "core/analysis/call_graph.h"
#include "passes/fresh_pairs.h"
#include "passes/services.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

constexpr int kMostPerRun = 12;
constexpr uint32_t kMostMembers = 6;

bool Pack(PassRun& run, Function function) {
  SmallVector<Inst> candidates;
  for (Inst parameter : function.Parameters()) {
    if (IsHandy(run, parameter.type())) candidates.push_back(parameter);
  }
  if (candidates.empty() || !IsInternal(function)) return false;
  run.random().Shuffle(candidates);
  const uint32_t count = run.random().Between(1, std::min<size_t>(candidates.size(), kMostMembers));

  proto::TransformationReplaceParamsWithStruct step;
  SmallVector<Id> members;
  for (Inst parameter : absl::MakeSpan(candidates).first(count)) {
    step.add_parameter_id(parameter.id());
    members.push_back(parameter.type_id());
  }
  StructType(run, members);
  for (Inst call : function.Calls())
    MapToFreshId(run, call, *step.add_caller_id_to_fresh_composite_id());
  step.set_fresh_parameter_id(run.FreshId());
  step.set_fresh_function_type_id(run.FreshId());
  return run.Try(step);
}

void Run(PassRun& run) {
  int remaining = kMostPerRun;
  AtSomeFunctions(run, [&](Function function) {
    if (remaining > 0 && run.ChanceHolds() && Pack(run, function)) --remaining;
  });
}

const RegisterPass kPass({
    .name = "replace_params_with_struct",
    .summary = "Packs parameters into structs.",
    .chance = {20, 60},
    .then = {"add_composite_extract", "permute_function_parameters",
             "replace_parameter_with_global"},
    .run = Run,
});

}  // namespace
}  // namespace morph
