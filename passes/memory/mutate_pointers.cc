#include "core/analysis/pointers.h"
#include "core/rules/memory.h"
#include "passes/services.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

void Mutate(PassRun& run, Inst point) {
  const Context& context = run.context();
  const Inst pointer = PickValue(run, point, ValueGroup::Pointers(), [&](Inst value) {
    const Type type = value.type().pointee();
    const bool may_write = context.IsDead(point) ? !IsReadOnly(value) : IsInvocationPrivate(value);
    // Storing an undefined value back is sound, but later loads would all count as undefined.
    return may_write && IsHandy(run, type) && context.TraitsOf(type).size <= 16 &&
           CheckLoad(context, value, point).is_certain() &&
           context.definedness().LevelOfRead(context.flow(), value, point) !=
               Definedness::Level::kUndefined;
  });
  if (!pointer) return;
  Zero(run, pointer.type().pointee(), Relevance::kIrrelevant);
  proto::TransformationMutatePointer step;
  step.set_pointer_id(pointer.id());
  *step.mutable_insert_before() = Describe(point);
  step.set_fresh_id(run.FreshId());
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) { Mutate(run, point); });
}

const RegisterPass kPass({
    .name = "mutate_pointers",
    .summary = "Overwrites and restores memory that no other invocation sees.",
    .chance = {5, 30},
    .then = {"replace_irrelevant_ids", "split_blocks"},
    .run = Run,
});

}  // namespace
}  // namespace morph
