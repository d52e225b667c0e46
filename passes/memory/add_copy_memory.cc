#include "core/rules/memory.h"
#include "passes/scratch_variables.h"
#include "passes/services.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

void AddCopy(PassRun& run, Inst point) {
  const Inst source = PickValue(run, point, ValueGroup::Pointers(), [&](Inst value) {
    return FitsAScratchVariable(run, value.type().pointee()) &&
           CheckLoad(run.context(), value, point).is_certain();
  });
  if (!source) return;
  const ScratchChoice variable =
      ChooseScratchVariable(run, source.type().pointee(), point.function());
  proto::TransformationAddCopyMemory step;
  step.set_source_id(source.id());
  step.set_storage_class(variable.storage_class);
  step.set_initializer_id(variable.initializer);
  *step.mutable_instruction_descriptor() = Describe(point);
  step.set_fresh_id(run.FreshId());
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) { AddCopy(run, point); });
}

const RegisterPass kPass({
    .name = "add_copy_memory",
    .summary = "Copies memory into new variables.",
    .chance = {5, 30},
    .then = {"replace_copy_memories_with_loads_stores", "add_loads",
             "adjust_memory_operands_masks"},
    .run = Run,
});

}  // namespace
}  // namespace morph
