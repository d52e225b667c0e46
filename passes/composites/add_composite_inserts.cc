#include <cstdint>

#include "passes/services.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) {
    const Inst composite = PickValue(run, point, ValueGroup::Composites(),
                                     [&](Inst value) { return IsHandy(run, value.type()); });
    if (!composite) return;
    proto::TransformationCompositeInsert step;
    step.set_composite_id(composite.id());
    for (uint32_t index : PickPath(run, composite.type())) step.add_index(index);
    step.set_object_id(
        PickValueOrZero(run, point, composite.type().ComponentAt(step.index())).id());
    *step.mutable_instruction_to_insert_before() = Describe(point);
    step.set_fresh_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "add_composite_inserts",
    .summary = "Copies composites with one part replaced.",
    .chance = {20, 50},
    .then = {"add_composite_extract", "replace_irrelevant_ids"},
    .run = Run,
});

}  // namespace
}  // namespace morph
