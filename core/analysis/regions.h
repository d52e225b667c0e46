// Single-entry, single-exit regions: parts of a function that can be wrapped, copied or taken out.

#ifndef CORE_ANALYSIS_REGIONS_H_
#define CORE_ANALYSIS_REGIONS_H_

#include <cstdint>
#include <limits>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/analysis/control_flow.h"
#include "core/ir/module.h"

namespace morph {

class Region {
 public:
  // The blocks on the paths from `entry` to `exit`, which may be one block. The region is empty
  // unless both are reachable, control enters only at the entry and leaves only from the exit, and
  // there are at most `max_blocks`. The entry may head a loop that lies inside. The cost is in
  // proportion to the blocks visited, not to the function.
  Region(const ControlFlow& flow, Block entry, Block exit,
         uint32_t max_blocks = std::numeric_limits<uint32_t>::max());

  explicit operator bool() const { return !blocks_.empty(); }
  Block entry() const { return entry_; }
  Block exit() const { return exit_; }
  // In layout order, so the entry is first. The exit need not be last.
  const std::vector<Block>& blocks() const { return blocks_; }
  // Those of the blocks, in layout order, without the labels.
  std::vector<Inst> Instructions() const;
  bool Contains(Block block) const { return indices_.contains(block.index()); }

  // Whether each construct lies wholly inside it or wholly outside. The entry may still be the
  // merge block or continue target of a construct outside, and the exit may head one.
  bool RespectsConstructs() const;
  // Whether an unreachable block branches to a block other than the entry. It is not in the region.
  bool HasUnreachablePredecessor() const { return has_unreachable_predecessor_; }

 private:
  bool Gather(const ControlFlow& flow, uint32_t max_blocks);
  bool IsEnteredOnlyAtTheEntry(const ControlFlow& flow);

  Block entry_;
  Block exit_;
  std::vector<Block> blocks_;
  absl::flat_hash_set<uint32_t> indices_;
  bool has_unreachable_predecessor_ = false;
};

// The merge block of a header, the target of an OpBranch, and otherwise null. Following it from an
// entry leads to the exits that are likely to make a region.
Block NextInSequence(Block block);

}  // namespace morph

#endif  // CORE_ANALYSIS_REGIONS_H_
