#include <cstdint>

#include "passes/services.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

void AddShuffle(PassRun& run, Inst point) {
  const Inst first = PickValue(run, point, ValueGroup::Composites(), [&](Inst value) {
    return value.type().is_vector() && IsHandy(run, value.type());
  });
  if (!first) return;
  const Type scalar = first.type().scalar();
  Inst second = PickValue(run, point, ValueGroup::Composites(), [&](Inst value) {
    return value.type().scalar() == scalar && IsHandy(run, value.type());
  });
  if (!second) second = first;

  proto::TransformationVectorShuffle step;
  const uint32_t choices = first.type().component_count() + second.type().component_count();
  for (uint32_t left = run.random().Between(2, 4); left > 0; --left) {
    step.add_component(run.random().Below(choices));
  }
  VectorType(run, scalar, step.component_size());
  step.set_vector1(first.id());
  step.set_vector2(second.id());
  *step.mutable_instruction_to_insert_before() = Describe(point);
  step.set_fresh_id(run.FreshId());
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) { AddShuffle(run, point); });
}

const RegisterPass kPass({
    .name = "add_vector_shuffle_instructions",
    .summary = "Makes vectors from the components of others.",
    .chance = {10, 50},
    .then = {"add_composite_extract", "apply_id_synonyms"},
    .run = Run,
});

}  // namespace
}  // namespace morph
