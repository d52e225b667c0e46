
#include "core/analysis/pointers.h"
#include "passes/services.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

void AddStore(PassRun& run, Inst point) {
  const Context& context = run.context();
  const bool is_dead = context.IsDead(point);
  const Inst pointer = PickValue(run, point, ValueGroup::Pointers(), [&](Inst value) {
    return (is_dead || context.facts().HasIrrelevantPointee(value)) && !IsReadOnly(value) &&
           IsHandy(run, value.type().pointee());
  });
  if (!pointer) return;
  const Type type = pointer.type().pointee();
  const Inst value = PickValue(run, point, ValueGroup::OfType(type), [&](Inst candidate) {
    return is_dead || context.definedness().IsDefined(candidate);
  });
  proto::TransformationStore step;
  step.set_pointer_id(pointer.id());
  step.set_value_id((value ? value : Zero(run, type, Relevance::kIrrelevant)).id());
  *step.mutable_instruction_to_insert_before() = Describe(point);
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) { AddStore(run, point); });
}

const RegisterPass kPass({
    .name = "add_stores",
    .summary = "Stores in dead blocks, and to irrelevant memory.",
    .chance = {5, 70},
    .then = {"add_loads", "replace_irrelevant_ids"},
    .run = Run,
});

}  // namespace
}  // namespace morph
