
#include "core/rules/memory.h"
#include "passes/services.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) {
    const Inst pointer = PickValue(run, point, ValueGroup::Pointers(), [&](Inst value) {
      return IsHandy(run, value.type().pointee()) &&
             CheckLoad(run.context(), value, point).is_certain();
    });
    if (!pointer) return;
    proto::TransformationLoad step;
    step.set_pointer_id(pointer.id());
    *step.mutable_instruction_to_insert_before() = Describe(point);
    step.set_fresh_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "add_loads",
    .summary = "Loads from memory that is safe to read.",
    .chance = {5, 50},
    .then = {"add_stores", "construct_composites", "add_composite_extract"},
    .run = Run,
});

}  // namespace
}  // namespace morph
