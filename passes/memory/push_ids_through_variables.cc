#include "passes/scratch_variables.h"
#include "passes/services.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

void Push(PassRun& run, Inst point) {
  const Inst value = PickValue(run, point, ValueGroup::Any(), [&](Inst candidate) {
    return FitsAScratchVariable(run, candidate.type()) && CanHaveSynonyms(run.context(), candidate);
  });
  if (!value) return;
  const ScratchChoice variable = ChooseScratchVariable(run, value.type(), point.function());
  proto::TransformationPushIdThroughVariable step;
  step.set_value_id(value.id());
  step.set_variable_storage_class(variable.storage_class);
  step.set_initializer_id(variable.initializer);
  *step.mutable_instruction_descriptor() = Describe(point);
  step.set_variable_id(run.FreshId());
  step.set_value_synonym_id(run.FreshId());
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) { Push(run, point); });
}

const RegisterPass kPass({
    .name = "push_ids_through_variables",
    .summary = "Makes synonyms by storing values and loading them back.",
    .chance = {5, 30},
    .then = {"apply_id_synonyms", "mutate_pointers", "add_loads"},
    .run = Run,
});

}  // namespace
}  // namespace morph
