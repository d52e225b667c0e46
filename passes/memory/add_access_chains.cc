#include <cstdint>

#include "core/analysis/pointers.h"
#include "core/rules/memory.h"
#include "passes/services.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

// Any defined integer will do, since it is clamped. Otherwise it is the constant.
Inst PickIndex(PassRun& run, Inst point, uint32_t constant) {
  const Context& context = run.context();
  const Inst index = PickValue(run, point, ValueGroup::Integers(), [&](Inst value) {
    return value.type().width() >= 32 && context.definedness().IsDefined(value) &&
           !context.facts().IsIrrelevant(value);
  });
  return index ? index : UintConstant(run, constant);
}

void AddChain(PassRun& run, Inst point) {
  const Context& context = run.context();
  const Inst pointer = PickValue(run, point, ValueGroup::Pointers(), [&](Inst value) {
    const Type pointee = value.type().pointee();
    return pointee.component_count() > 0 && !context.TraitsOf(pointee).Has(Traits::kBuiltIn) &&
           !PointsToInterfaceArray(value) && CheckPointer(context, value, point).is_certain();
  });
  if (!pointer) return;

  proto::TransformationAccessChain step;
  Type type = pointer.type().pointee();
  for (uint32_t constant : PickPath(run, type)) {
    const Inst index =
        type.is_struct() ? UintConstant(run, constant) : PickIndex(run, point, constant);
    step.add_index_id(index.id());
    if (!type.is_struct()) {
      BoolType(run);
      Splat(run, index.type(), type.component_count() - 1);
      proto::UInt32Pair& fresh = *step.add_fresh_ids_for_clamping();
      fresh.set_first(run.FreshId());
      fresh.set_second(run.FreshId());
    }
    type = type.component(constant);
  }
  PointerType(run, pointer.type().storage_class(), type);
  step.set_pointer_id(pointer.id());
  step.set_relevant_bounds(true);
  *step.mutable_instruction_to_insert_before() = Describe(point);
  step.set_fresh_id(run.FreshId());
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) { AddChain(run, point); });
}

const RegisterPass kPass({
    .name = "add_access_chains",
    .summary = "Makes pointers to parts of composites.",
    .chance = {5, 50},
    .then = {"add_loads", "add_stores"},
    .run = Run,
});

}  // namespace
}  // namespace morph
