// Joins a block to its only predecessor, which branches to nothing else.
//
//   %a = OpLabel ... OpBranch %b
//   %b = OpLabel ... OpReturn      =>   %a = OpLabel ... OpReturn

#include "reducer/reduction.h"

namespace morph {
namespace {

void Merge(Draft& draft, Block head, Block tail) {
  for (Inst inst : tail.instructions()) {
    // A loop's merge instruction must stay next to last.
    if (inst == tail.terminator() && head.merge()) draft.MoveBefore(inst, head.merge());
    if (inst.Is(Op::OpPhi)) draft.Forward(inst, inst.word(0));
    draft.MoveBefore(head.terminator(), inst);
  }
  draft.Remove(head.terminator());
  draft.Forward(tail.label(), head.id());
}

void Find(Opportunities& found) {
  for (Inst branch : found.module().instructions()) {
    if (!branch.Is(Op::OpBranch)) continue;
    const Block head = branch.block(), tail = branch.operand(0).block();
    if (tail.Predecessors().size() != 1 || tail == head || tail.MergeDeclaration()) continue;
    if (head.merge() && tail.merge()) continue;
    found.Add(tail.label(), [=](Draft& draft) { Merge(draft, head, tail); });
  }
}

const RegisterReduction kRegistered({
    .name = "merge_blocks",
    .summary = "Joins a block to its only predecessor",
    .turns = {34},
    .find = Find,
});

}  // namespace
}  // namespace morph
