// Goes from the header of a selection or a loop straight to its merge block.
//
//   OpSelectionMerge %merge None
//   OpBranchConditional %c %then %else   =>   OpBranch %merge

#include "reducer/reduction.h"

namespace morph {
namespace {

void Find(Opportunities& found) {
  for (Inst merge : found.module().instructions()) {
    if (!merge.IsMerge()) continue;
    found.Add(merge, [=](Draft& draft) {
      draft.Remove(merge);
      draft.Branch(merge.block(), merge.word(at::OpLoopMerge::kMergeBlock));
    });
  }
}

const RegisterReduction kRegistered({
    .name = "drop_construct",
    .summary = "Drops a selection or a loop with all its blocks",
    .turns = {24},
    .find = Find,
});

}  // namespace
}  // namespace morph
