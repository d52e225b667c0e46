#include <cstdint>

#include "passes/services.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) {
    const Inst composite = PickValue(run, point, ValueGroup::Composites(), [&](Inst value) {
      return run.context().TraitsOf(value.type()).is_ordinary();
    });
    if (!composite) return;
    proto::TransformationCompositeExtract step;
    step.set_composite_id(composite.id());
    for (uint32_t index : PickPath(run, composite.type())) step.add_index(index);
    *step.mutable_instruction_to_insert_before() = Describe(point);
    step.set_fresh_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "add_composite_extract",
    .summary = "Takes parts out of composites.",
    .chance = {20, 50},
    .then = {"apply_id_synonyms"},
    .run = Run,
});

}  // namespace
}  // namespace morph
