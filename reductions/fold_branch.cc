// Makes a conditional branch or a switch unconditional. Choice 0 takes the way that the reference
// run first took, or else the first target, and choice 1 takes another.
//
//   OpSelectionMerge %merge None
//   OpBranchConditional %c %then %else   =>   OpBranch %then

#include "reducer/reduction.h"

namespace morph {
namespace {

Block FirstChoice(const Opportunities& found, Block block) {
  const Inst branch = block.terminator();
  const SmallVector<Block> targets = block.Successors();
  // To stay in a loop would make it endless.
  for (Block target : targets) {
    if (target.MergeDeclaration().Is(Op::OpLoopMerge)) return target;
  }
  const absl::Span<const uint64_t> known = found.KnownValue(branch.operand(0));
  if (branch.Is(Op::OpBranchConditional)) {
    const bool is_false = known.empty() ? branch.operand(0).Is(Op::OpConstantFalse) : known[0] == 0;
    return targets[is_false];
  }
  for (uint32_t i = at::OpSwitch::kTarget; !known.empty() && i < branch.word_count(); i += 2) {
    if (branch.word(i) == known[0] && branch.IsIdWord(i + 1)) return branch.operand(i + 1).block();
  }
  return targets.front();
}

void Find(Opportunities& found) {
  for (Inst branch : found.module().instructions()) {
    if (!branch.Is(Op::OpBranchConditional, Op::OpSwitch)) continue;
    const Block block = branch.block();
    const Block first = FirstChoice(found, block);
    Block target = first;
    for (Block other : block.Successors()) {
      if (found.choice() == 1 && other != first) target = other;
    }
    found.Add(branch, [=](Draft& draft) {
      if (block.merge().Is(Op::OpSelectionMerge)) draft.Remove(block.merge());
      draft.Branch(block, target.id());
    });
  }
}

const RegisterReduction kRegistered({
    .name = "fold_branch",
    .summary = "Makes a branch unconditional",
    .turns = {30, 52},
    .find = Find,
});

}  // namespace
}  // namespace morph
