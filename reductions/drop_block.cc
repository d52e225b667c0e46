// Choice 0 goes around a block that ends in OpBranch, and choice 1 returns at the end of a block,
// which drops those that follow.
//
//   OpBranchConditional %c %then %merge   =>   OpBranchConditional %c %next %merge
//   %then = OpLabel ... OpBranch %next

#include "reducer/reduction.h"

namespace morph {
namespace {

void GoAround(Draft& draft, Block block) {
  const Block next = block.Successors().front();
  for (Use use : block.label().uses()) {
    const Inst user = use.user();
    if (!user.Is(Op::OpPhi)) {
      draft.Change(user).operands[use.position()] = next.id();
      continue;
    }
    for (Block parent : block.Predecessors()) {
      draft.Change(user).AddIds({user.word(use.position() - 1), parent.id()});
    }
  }
  draft.Release(block.label());
}

void Return(Draft& draft, Block block) {
  const Type type = block.function().definition().type();
  NewInst& end = draft.Change(block.terminator());
  end = type.is_void() ? NewInst{Op::OpReturn}
                       : NewInst{Op::OpReturnValue, 0, 0, {draft.Constant(type)}};
  if (block.merge()) draft.Remove(block.merge());
}

void Find(Opportunities& found) {
  for (Function function : found.module().Functions()) {
    for (Block block : function.blocks()) {
      const Inst end = block.terminator();
      if (found.choice() == 1) {
        if (!end.Is(Op::OpReturn, Op::OpReturnValue)) {
          found.Add(block.label(), [=](Draft& draft) { Return(draft, block); });
        }
      } else if (end.Is(Op::OpBranch) && block != function.entry() && !block.merge()) {
        found.Add(block.label(), [=](Draft& draft) { GoAround(draft, block); });
      }
    }
  }
}

const RegisterReduction kRegistered({
    .name = "drop_block",
    .summary = "Goes around a block, or returns at its end",
    .turns = {112, 114},
    .find = Find,
});

}  // namespace
}  // namespace morph
