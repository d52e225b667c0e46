// The blocks of a construct, or of one of its arms.

#ifndef TRANSFORMATIONS_CONSTRUCTS_H_
#define TRANSFORMATIONS_CONSTRUCTS_H_

#include <algorithm>
#include <vector>

#include "core/plugin.h"

namespace morph {

// What branches, merge declarations and continue declarations lead to from `first`, inside the
// construct of that merge instruction.
struct Walk {
  Walk(const ControlFlow& flow, Inst construct, Block first);

  // False if `first` is outside, or if there are so many blocks that it gave up.
  explicit operator bool() const { return !blocks.empty(); }
  bool Contains(Block block) const { return std::ranges::find(blocks, block) != blocks.end(); }

  // In layout order.
  std::vector<Block> blocks;
  // The blocks outside that they lead to.
  SmallVector<Block> exits;
};

}  // namespace morph

#endif  // TRANSFORMATIONS_CONSTRUCTS_H_
