#include <cstdint>

#include "passes/services.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  if (run.module().Has(spv::Capability::Kernel)) return;
  while (run.ChanceHolds()) {
    const Type type = PickVariableType(run);
    if (!run.ReserveMemory(run.context().TraitsOf(type).size)) continue;
    proto::TransformationAddGlobalVariable step;
    step.set_type_id(PointerType(run, spv::StorageClass::Private, type).id());
    step.set_storage_class(static_cast<uint32_t>(spv::StorageClass::Private));
    step.set_initializer_id(Zero(run, type).id());
    step.set_value_is_irrelevant(true);
    step.set_fresh_id(run.FreshId());
    run.Try(step);
  }
}

const RegisterPass kPass({
    .name = "add_global_variables",
    .summary = "Adds zeroed Private variables with irrelevant contents.",
    .chance = {20, 90},
    .then = {"add_access_chains", "add_loads", "add_stores"},
    .run = Run,
});

}  // namespace
}  // namespace morph
