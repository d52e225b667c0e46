// Drops an initializer, memory or image operands or branch weights, or clears a control mask.
//
//   OpStore %p %x Volatile   =>   OpStore %p %x

#include <cstdint>
#include <optional>

#include "reducer/reduction.h"

namespace morph {
namespace {

// Where its optional operands or its mask begin.
std::optional<uint32_t> FirstOptional(Inst inst) {
  switch (inst.opcode()) {
    case Op::OpFunction:
      return at::OpFunction::kFunctionControl;
    case Op::OpVariable:
      return at::OpVariable::kInitializer;
    case Op::OpLoad:
      return at::OpLoad::kMemoryAccess;
    case Op::OpStore:
    case Op::OpCopyMemory:
      return at::OpStore::kMemoryAccess;
    case Op::OpImageSampleImplicitLod:
    case Op::OpImageFetch:
    case Op::OpImageRead:
      return at::OpImageRead::kImageOperands;
    case Op::OpBranchConditional:
      return at::OpBranchConditional::kBranchWeights;
    case Op::OpSelectionMerge:
      return at::OpSelectionMerge::kSelectionControl;
    case Op::OpLoopMerge:
      return at::OpLoopMerge::kLoopControl;
    default:
      return std::nullopt;
  }
}

void Find(Opportunities& found) {
  for (Inst inst : found.module().instructions()) {
    const std::optional<uint32_t> first = FirstOptional(inst);
    if (!first || inst.word(*first) == 0) continue;
    found.Add(inst, [=](Draft& draft) {
      const bool keeps_mask = inst.IsMerge() || inst.Is(Op::OpFunction);
      draft.Change(inst).operands[*first].value = 0;
      if (!inst.Is(Op::OpFunction)) draft.RemoveWords(inst, *first + keeps_mask, inst.word_count());
    });
  }
}

const RegisterReduction kRegistered({
    .name = "drop_optional_operands",
    .summary = "Drops an instruction's optional operands",
    .turns = {10},
    .find = Find,
});

}  // namespace
}  // namespace morph
