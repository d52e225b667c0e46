
#include "passes/services.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeFunctions(run, [&](Function function) {
    while (run.ChanceHolds()) {
      const Type type = PickVariableType(run);
      if (!run.ReserveMemory(run.context().TraitsOf(type).size)) continue;
      proto::TransformationAddLocalVariable step;
      step.set_type_id(PointerType(run, spv::StorageClass::Function, type).id());
      step.set_function_id(function.id());
      step.set_initializer_id(Zero(run, type).id());
      step.set_value_is_irrelevant(true);
      step.set_fresh_id(run.FreshId());
      run.Try(step);
    }
  });
}

const RegisterPass kPass({
    .name = "add_local_variables",
    .summary = "Adds zeroed variables, with irrelevant contents, to functions.",
    .chance = {20, 90},
    .then = {"add_access_chains", "add_loads", "add_stores"},
    .run = Run,
});

}  // namespace
}  // namespace morph
