// Runs a loop's body once. Its exits stay inside, its back edge goes to its merge block, and what
// comes after sees the values that a second trip would have begun with. Choices 1 and 2 run the
// second and the last trip of a loop that counts up.
//
//   %loop: OpLoopMerge %merge %next; OpBranchConditional %c %body %merge       %loop: OpBranch
//   %body %next: OpBranch %loop                                                  =>  %next:
//   OpBranch %merge

#include <algorithm>
#include <vector>

#include "core/ir/structured_order.h"
#include "reducer/reduction.h"

namespace morph {
namespace {

void Straighten(Draft& draft, Block header) {
  const Block merge = header.merge().operand(at::OpLoopMerge::kMergeBlock).block();
  const std::vector<Block> order = StructuredOrder(header.function());
  const auto begin = std::ranges::find(order, header), end = std::find(begin, order.end(), merge);
  const auto is_inside = [&](Block block) { return std::find(begin, end, block) != end; };
  Block latch = header;
  for (Block parent : header.Predecessors()) {
    if (is_inside(parent)) latch = parent;
  }
  const auto after_a_trip = [&](Inst value) {
    for (uint32_t i = 0; value.Is(Op::OpPhi) && value.block() == header && i < value.word_count();
         i += 2) {
      if (value.word(i + 1) == latch.id()) return value.word(i);
    }
    return value.id();
  };

  draft.Remove(header.merge());
  for (Block exit : merge.Predecessors()) {
    const SmallVector<Block> targets = exit.Successors();
    if (is_inside(exit) && exit.terminator().Is(Op::OpBranchConditional) &&
        !exit.merge().Is(Op::OpSelectionMerge)) {
      draft.Branch(exit, targets[targets[0] == merge].id());
    }
  }
  draft.Branch(latch, merge.id());
  for (Inst phi : merge.Phis())
    draft.Change(phi).AddIds({after_a_trip(phi.operand(0)), latch.id()});
  for (Inst phi : header.Phis()) {
    for (Use use : phi.uses()) {
      const Inst user = use.user();
      // A branch may have been replaced by now.
      if (is_inside(user.block()) || use.position() >= draft.Change(user).operands.size()) continue;
      Operand& operand = draft.Change(user).operands[use.position()];
      if (operand.value == phi.id()) operand = after_a_trip(phi);
    }
  }
}

// Starts each counter one further on, or one short of what it is compared with.
void SkipTrips(Draft& draft, Block header, bool to_last) {
  for (Inst phi : header.Phis()) {
    for (uint32_t i = 0; phi.type().is_int() && i < phi.word_count(); i += 2) {
      if (!phi.operand(i).Is(Op::OpConstant)) continue;
      uint64_t start = phi.operand(i).ConstantBits() + !to_last;
      for (Use use : phi.uses()) {
        const Inst bound = use.user().operand(1);
        if (to_last && use.user().type().is_bool() && bound.Is(Op::OpConstant))
          start = bound.ConstantBits() - 1;
      }
      draft.Change(phi).operands[i] = draft.Constant(phi.type(), {start});
    }
  }
}

void Find(Opportunities& found) {
  for (Inst merge : found.module().instructions()) {
    if (!merge.Is(Op::OpLoopMerge)) continue;
    const uint32_t choice = found.choice();
    found.Add(merge, [=](Draft& draft) {
      if (choice != 0) SkipTrips(draft, merge.block(), choice == 2);
      Straighten(draft, merge.block());
    });
  }
}

const RegisterReduction kRegistered({
    .name = "straighten_loop",
    .summary = "Turns a loop into one trip of straight code",
    .turns = {32, 103, 105},
    .find = Find,
});

}  // namespace
}  // namespace morph
