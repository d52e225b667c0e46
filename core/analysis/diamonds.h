// Selections whose two arms are straight lines of blocks that meet again.

#ifndef CORE_ANALYSIS_DIAMONDS_H_
#define CORE_ANALYSIS_DIAMONDS_H_

#include <vector>

#include "core/ir/module.h"

namespace morph {

struct Diamond {
  // Takes any block. `join` is null unless it heads such a selection.
  explicit Diamond(Block header);

  // The blocks that run only if the condition has that value, in the order in which they run.
  const SmallVector<Block>& Arm(bool side) const { return side ? if_true : if_false; }
  // Theirs, without labels and branches.
  std::vector<Inst> InstructionsOf(bool side) const;
  // The predecessor of `join` on that side.
  Block EndOf(bool side) const { return Arm(side).empty() ? header : Arm(side).back(); }
  // Both labels of the branch are `join`.
  bool is_degenerate() const { return if_true.empty() && if_false.empty(); }

  Block header;
  Inst condition;
  SmallVector<Block> if_true;
  SmallVector<Block> if_false;
  // Where the arms meet.
  Block join;
  // `join` is the merge block, or leads there in a straight line. Otherwise the code between the
  // two may need the selection, to break out of it.
  bool leads_straight_to_merge = false;
};

}  // namespace morph

#endif  // CORE_ANALYSIS_DIAMONDS_H_
