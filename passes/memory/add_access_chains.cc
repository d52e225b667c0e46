#include <cstdint>

#include "core/analysis/pointers.h"
#include "core/rules/memory.h"
#include "passes/access_chains.h"
#include "passes/services.h"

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

  SmallVector<Inst> indices;
  Type type = pointer.type().pointee();
  for (uint32_t constant : PickPath(run, type)) {
    indices.push_back(type.is_struct() ? UintConstant(run, constant)
                                       : PickIndex(run, point, constant));
    type = type.component(constant);
  }
  AddAccessChain(run, point, pointer, indices);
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
