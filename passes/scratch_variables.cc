#include "passes/scratch_variables.h"

#include <cstdint>

#include "core/rules/variables.h"
#include "passes/declare.h"
#include "passes/sample.h"

namespace morph {

bool FitsAScratchVariable(const PassRun& run, Type type) {
  return IsHandy(run, type) &&
         !run.context().TraitsOf(type).Has(Traits::kExplicitLayout | Traits::kOtherDecoration);
}

ScratchChoice ChooseScratchVariable(PassRun& run, Type pointee, Function function) {
  // A scalar or a vector ends up in registers, like the result of any other step.
  const bool takes_memory = !pointee.scalar().is_scalar();
  if (takes_memory && !run.ReserveMemory(run.context().TraitsOf(pointee).size)) return {};
  const bool is_global = !run.module().Has(spv::Capability::Kernel) && run.random().Coin() &&
                         CheckMayUseAGlobal(run.context(), function).is_certain();
  const auto storage = is_global ? spv::StorageClass::Private : spv::StorageClass::Function;
  PointerType(run, storage, pointee);
  return {static_cast<uint32_t>(storage), Zero(run, pointee).id()};
}

}  // namespace morph
