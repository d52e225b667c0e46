// Goes from the header of a selection or a loop straight to its merge block. Choice 1 spares the
// code that fed it.
//
//   OpSelectionMerge %merge None
//   OpBranchConditional %c %then %else   =>   OpBranch %merge

#include "reducer/reduction.h"

namespace morph {
namespace {

void Find(Opportunities& found) {
  for (Inst merge : found.module().instructions()) {
    if (!merge.IsMerge()) continue;
    const bool spares = found.choice() == 1;
    found.Add(merge, [=](Draft& draft) {
      if (spares) draft.KeepAllCode();
      draft.Remove(merge);
      draft.Branch(merge.block(), merge.word(at::OpLoopMerge::kMergeBlock));
    });
  }
}

const RegisterReduction kRegistered({
    .name = "drop_construct",
    .summary = "Drops a selection or a loop with all its blocks",
    .turns = {24, 158},
    .find = Find,
});

}  // namespace
}  // namespace morph
