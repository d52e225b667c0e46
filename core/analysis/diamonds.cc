#include "core/analysis/diamonds.h"

#include <vector>

#include "core/ir/module.h"

namespace morph {
namespace {

// Null unless it is a plain block that ends in OpBranch.
Block OnlySuccessor(Block block) {
  const Inst branch = block.terminator();
  const bool is_plain = branch.Is(Op::OpBranch) && !block.merge();
  return block.module().block(is_plain ? branch.word(at::OpBranch::kTargetLabel) : 0);
}

// Gathers blocks from `block` on, and returns the first that is `merge` or has several
// predecessors. It ends, since a cycle that is entered from outside has such a block.
Block FollowLine(Block block, Block merge, SmallVector<Block>& line) {
  for (; block && block != merge && block.Predecessors().size() == 1;
       block = OnlySuccessor(block)) {
    line.push_back(block);
  }
  return block;
}

}  // namespace

Diamond::Diamond(Block header)
    : header(header),
      condition(header.terminator().operand(at::OpBranchConditional::kCondition)),
      join(header.module().block(0)) {
  if (!header.merge().Is(Op::OpSelectionMerge) || !header.terminator().Is(Op::OpBranchConditional))
    return;
  const Block merge = header.merge().operand(at::OpSelectionMerge::kMergeBlock).block();
  const SmallVector<Block> starts = header.Successors();
  const Block meeting = FollowLine(starts[0], merge, if_true);
  if (!meeting || FollowLine(starts[1], merge, if_false) != meeting) return;
  // A loop header also has its back edge, which matters only if the phis must go.
  const bool may_be_loop = is_degenerate() && meeting.is_loop_header();
  if (meeting.Predecessors().size() != 2 && !may_be_loop) return;
  join = meeting;
  SmallVector<Block> rest;
  leads_straight_to_merge =
      meeting == merge || (merge.Predecessors().size() == 1 &&
                           FollowLine(OnlySuccessor(meeting), merge, rest) == merge);
}

std::vector<Inst> Diamond::InstructionsOf(bool side) const {
  std::vector<Inst> instructions;
  for (Block block : Arm(side)) {
    for (Inst inst : Chain<Inst>(block.label().next(), block.terminator()))
      instructions.push_back(inst);
  }
  return instructions;
}

}  // namespace morph
