#include "core/analysis/regions.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/analysis/control_flow.h"
#include "core/ir/module.h"

namespace morph {

Region::Region(const ControlFlow& flow, Block entry, Block exit, uint32_t max_blocks)
    : entry_(entry), exit_(exit) {
  if (!flow.Dominates(entry, exit) || !Gather(flow, max_blocks) || !IsEnteredOnlyAtTheEntry(flow)) {
    blocks_.clear();
    indices_.clear();
  }
  std::ranges::sort(blocks_, [](Block a, Block b) { return a.label().IsBefore(b.label()); });
}

bool Region::Gather(const ControlFlow& flow, uint32_t max_blocks) {
  blocks_ = {entry_};
  indices_ = {entry_.index()};
  for (size_t i = 0; i < blocks_.size(); ++i) {
    if (blocks_[i] == exit_) continue;
    const SmallVector<Block> successors = blocks_[i].Successors();
    if (successors.empty()) return false;
    for (Block successor : successors) {
      if (!indices_.insert(successor.index()).second) continue;
      blocks_.push_back(successor);
      if (blocks_.size() > max_blocks || !flow.Dominates(entry_, successor)) return false;
    }
  }
  return true;
}

bool Region::IsEnteredOnlyAtTheEntry(const ControlFlow& flow) {
  for (Block block : blocks_) {
    if (block == entry_) continue;
    for (Block predecessor : block.Predecessors()) {
      if (!flow.IsReachable(predecessor)) {
        has_unreachable_predecessor_ = true;
      } else if (predecessor == exit_ || !Contains(predecessor)) {
        const bool is_back_edge_to_exit =
            block == exit_ && block.is_loop_header() && flow.Dominates(block, predecessor);
        if (!is_back_edge_to_exit) return false;
      }
    }
  }
  return true;
}

std::vector<Inst> Region::Instructions() const {
  std::vector<Inst> instructions;
  for (Block block : blocks_) {
    for (Inst inst : block.instructions()) instructions.push_back(inst);
  }
  return instructions;
}

bool Region::RespectsConstructs() const {
  for (Block block : blocks_) {
    const Inst merge = block.merge();
    for (uint32_t i = 0; block != exit_ && i < merge.word_count(); ++i) {
      if (merge.IsIdWord(i) && !Contains(merge.operand(i).block())) return false;
    }
    if (block == entry_) continue;
    for (Use use : block.label().uses()) {
      const Block header = use.user().block();
      if (use.user().IsMerge() && (header == exit_ || !Contains(header))) return false;
    }
  }
  return !blocks_.empty();
}

Block NextInSequence(Block block) {
  if (block.merge()) return block.merge().operand(at::OpLoopMerge::kMergeBlock).block();
  const Inst branch = block.terminator();
  return (branch.Is(Op::OpBranch) ? branch.operand(at::OpBranch::kTargetLabel)
                                  : block.module().none())
      .block();
}

}  // namespace morph
