// Goes from the header of a selection or a loop straight to its merge block. Choice 1 moves its
// code to the header, and spares all that is left dead.
//
//   OpSelectionMerge %merge None
//   OpBranchConditional %c %then %else   =>   OpBranch %merge

#include <algorithm>
#include <vector>

#include "core/ir/structured_order.h"
#include "reducer/reduction.h"

namespace morph {
namespace {

void MoveCodeToHeader(Draft& draft, Inst merge) {
  const std::vector<Block> order = StructuredOrder(merge.function());
  const auto header = std::ranges::find(order, merge.block());
  const auto end = std::find(header, order.end(), merge.operand(0).block());
  for (auto block = header; block != end; ++block) {
    for (Inst inst : block->instructions()) {
      if (block != header && !inst.ShapesControlFlow() && !inst.Is(Op::OpPhi))
        draft.MoveBefore(merge, inst);
    }
  }
  draft.KeepAllCode();
}

void Find(Opportunities& found) {
  const bool spares_code = found.choice() == 1;
  for (Inst merge : found.module().instructions()) {
    if (!merge.IsMerge()) continue;
    found.Add(merge, [=](Draft& draft) {
      if (spares_code) MoveCodeToHeader(draft, merge);
      draft.Remove(merge);
      draft.Branch(merge.block(), merge.word(at::OpLoopMerge::kMergeBlock));
    });
  }
}

const RegisterReduction kRegistered({
    .name = "drop_construct",
    .summary = "Drops a selection or a loop with all its blocks",
    .turns = {24, 101},
    .find = Find,
});

}  // namespace
}  // namespace morph
