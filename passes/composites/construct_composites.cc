#include <cstdint>

#include "passes/services.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

void Construct(PassRun& run, Inst point) {
  const Type type = PickType(run, [](Type candidate) {
    return candidate.is_composite() && candidate.component_count() <= 16;
  });
  if (!type) return;
  proto::TransformationCompositeConstruct step;
  for (uint32_t filled = 0; filled < type.component_count();) {
    Inst part = run.module().none();
    if (type.is_vector() && run.random().Percent(25)) {
      // One vector alone may not make another.
      const uint32_t room = type.component_count() - std::max(filled, 1u);
      part = PickValue(run, point, ValueGroup::Composites(), [&](Inst value) {
        return value.type().scalar() == type.scalar() && value.type().component_count() <= room;
      });
    }
    const uint32_t size = part ? part.type().component_count() : 1;
    step.add_component((part ? part : PickValueOrZero(run, point, type.component(filled))).id());
    filled += size;
  }
  step.set_composite_type_id(type.id());
  *step.mutable_instruction_to_insert_before() = Describe(point);
  step.set_fresh_id(run.FreshId());
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) { Construct(run, point); });
}

const RegisterPass kPass({
    .name = "construct_composites",
    .summary = "Builds composites from available values.",
    .chance = {20, 50},
    .then = {"add_composite_extract", "add_composite_inserts"},
    .run = Run,
});

}  // namespace
}  // namespace morph
