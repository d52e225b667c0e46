#include "passes/matches.h"
#include "passes/scratch_variables.h"
#include "passes/services.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeMatches(run, Op::OpCopyObject, [&](Inst copy) {
    if (!FitsAScratchVariable(run, copy.type())) return;
    const ScratchChoice variable = ChooseScratchVariable(run, copy.type(), copy.function());
    proto::TransformationReplaceCopyObjectWithStoreLoad step;
    step.set_copy_object_result_id(copy.id());
    step.set_variable_storage_class(variable.storage_class);
    step.set_variable_initializer_id(variable.initializer);
    step.set_keep_decorations(true);
    step.set_fresh_variable_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "replace_copy_objects_with_stores_loads",
    .summary = "Makes copies go through new variables.",
    .chance = {20, 70},
    .then = {"replace_loads_stores_with_copy_memories", "mutate_pointers"},
    .run = Run,
});

}  // namespace
}  // namespace morph
