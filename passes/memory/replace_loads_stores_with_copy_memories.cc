#include "passes/matches.h"
#include "passes/services.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

bool StoresALoad(Inst inst) {
  return inst.Is(Op::OpStore) && inst.operand(at::OpStore::kObject).Is(Op::OpLoad);
}

void Run(PassRun& run) {
  AtSomeMatches(run, StoresALoad, [&](Inst store) {
    proto::TransformationReplaceLoadStoreWithCopyMemory step;
    *step.mutable_load_instruction_descriptor() = Describe(store.operand(at::OpStore::kObject));
    *step.mutable_store_instruction_descriptor() = Describe(store);
    step.set_keep_memory_operands(true);
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "replace_loads_stores_with_copy_memories",
    .summary = "Turns stores of loaded values into copies of memory.",
    .chance = {20, 90},
    .then = {"adjust_memory_operands_masks"},
    .run = Run,
});

}  // namespace
}  // namespace morph
