#include "core/analysis/call_graph.h"
#include "core/rules/variables.h"
#include "passes/scratch_variables.h"
#include "passes/services.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

constexpr int kMostPerRun = 12;

void Run(PassRun& run) {
  if (run.module().Has(spv::Capability::Kernel)) return;
  int remaining = kMostPerRun;
  AtSomeFunctions(run, [&](Function function) {
    if (remaining == 0 || !run.ChanceHolds()) return;
    SmallVector<Inst> candidates;
    for (Inst parameter : function.Parameters()) {
      if (FitsAScratchVariable(run, parameter.type())) candidates.push_back(parameter);
    }
    if (candidates.empty() || !IsInternal(function) ||
        !CheckMayUseAGlobal(run.context(), function).is_certain()) {
      return;
    }
    const Inst parameter = run.random().Pick(candidates);
    if (!run.ReserveMemory(run.context().TraitsOf(parameter.type()).size)) return;
    --remaining;
    PointerType(run, spv::StorageClass::Private, parameter.type());
    Zero(run, parameter.type());
    proto::TransformationReplaceParameterWithGlobal step;
    step.set_parameter_id(parameter.id());
    step.set_global_variable_fresh_id(run.FreshId());
    step.set_function_type_fresh_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "replace_parameter_with_global",
    .summary = "Passes arguments through Private variables.",
    .chance = {30, 70},
    .then = {"add_loads", "add_stores", "inline_functions"},
    .run = Run,
});

}  // namespace
}  // namespace morph
