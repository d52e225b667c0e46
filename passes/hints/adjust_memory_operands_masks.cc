#include <cstdint>

#include "core/analysis/memory_operands.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

void Adjust(PassRun& run, Inst access) {
  // A front end may count on a variable that holds a handle or a pointer being optimised away.
  if (!run.context().TraitsOf(access.operand(at::OpLoad::kPointer).type().pointee()).is_data())
    return;
  const bool has_two = access.Is(Op::OpCopyMemory) && run.module().version() >= Version(1, 4);
  const uint32_t index = has_two && run.random().Coin();
  const uint32_t before = MemoryOperandsFor(access, index).mask;
  // Volatile is for good, and hides the access from most optimisations, so it is the rarer.
  const bool adds_volatile = !(before & MemoryOperands::kVolatile) && run.random().Percent(30);
  proto::TransformationSetMemoryOperandsMask step;
  *step.mutable_memory_access_instruction() = Describe(access);
  step.set_memory_operands_mask_index(index);
  step.set_memory_operands_mask(
      before ^ (adds_volatile ? MemoryOperands::kVolatile : MemoryOperands::kNontemporal));
  run.Try(step);
}

void Run(PassRun& run) {
  const auto is_access = [](Inst inst) { return PositionOfMemoryOperands(inst) != 0; };
  AtSomeMatches(run, is_access, [&](Inst access) { Adjust(run, access); });
}

const RegisterPass kPass({
    .name = "adjust_memory_operands_masks",
    .summary = "Makes accesses volatile, and changes their Nontemporal hints.",
    .chance = {10, 60},
    .run = Run,
});

}  // namespace
}  // namespace morph
