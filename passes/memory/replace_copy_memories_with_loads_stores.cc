#include "passes/matches.h"
#include "passes/services.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeMatches(run, Op::OpCopyMemory, [&](Inst copy) {
    if (!IsHandy(run, copy.operand(at::OpCopyMemory::kSource).type().pointee())) return;
    proto::TransformationReplaceCopyMemoryWithLoadStore step;
    *step.mutable_copy_memory_instruction_descriptor() = Describe(copy);
    step.set_keep_memory_operands(true);
    step.set_fresh_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "replace_copy_memories_with_loads_stores",
    .summary = "Turns copies of memory into loads and stores.",
    .chance = {20, 70},
    .run = Run,
});

}  // namespace
}  // namespace morph
