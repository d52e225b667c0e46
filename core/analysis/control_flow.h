// Reachability, dominance and structured constructs. A function is analysed when first asked about.
// Splits, detours, and most merges and added exits update it in place; other edits drop it.

#ifndef CORE_ANALYSIS_CONTROL_FLOW_H_
#define CORE_ANALYSIS_CONTROL_FLOW_H_

#include <cstdint>
#include <vector>

#include "core/ir/editor.h"
#include "core/ir/module.h"
#include "core/ir/ordered_list.h"

namespace morph {

// The blocks that those edges reach from the entry. A block's last successor is visited first.
std::vector<Block> ReversePostorder(Function function, SmallVector<Block> (*successors_of)(Block));

// Where a block lies. A header counts as outside its own construct.
struct Nesting {
  // Whether branches, merge declarations and continue declarations lead to it from the entry. If
  // not, the rest is unknown.
  bool is_known = false;
  // Whether it is in the continue construct of its innermost loop.
  bool in_continue = false;
  uint32_t depth = 0;
  // The index of the merge instruction of the innermost construct, which splits leave unchanged.
  uint32_t construct = 0;

  bool operator==(const Nesting&) const = default;
};

class ControlFlow final : public EditListener {
 public:
  bool IsReachable(Block block) const { return block && RowOf(block).is_reachable; }
  // False unless both are reachable. Constant time.
  bool Dominates(Block a, Block b) const;
  // Whether every path to `b` runs `a` first.
  bool StrictlyDominates(Inst a, Inst b) const;
  Block ImmediateDominator(Block block) const;

  Nesting NestingOf(Block block) const { return block ? RowOf(block).nesting : Nesting(); }
  // The merge instruction of the innermost construct around the block.
  Inst ConstructOf(Block block) const { return {block.module(), NestingOf(block).construct}; }
  // Whether it is the header of that merge instruction's construct, or inside it.
  bool IsInConstruct(Block block, Inst merge) const;

  void OnBlockSplit(Block head, Block tail) override;
  void OnBlocksMerging(Block head, Block tail) override;
  void OnDetourAdded(Block header, Block detour) override;
  void OnExitAdded(Block from, Block to) override;
  void OnControlFlowChanged(Function function) override;

 private:
  struct Row {
    bool is_reachable = false;
    // A block's index.
    uint32_t dominator = 0;
    Nesting nesting;
  };
  struct Graph {
    // By Block::number(). Empty until analysed.
    std::vector<Row> rows;
    // A walk around the dominator tree, which enters and leaves each reachable block.
    OrderedList tour;
  };

  static void FindDominators(Function function, Graph& graph);
  static void FindConstructs(Function function, Graph& graph);
  const Graph& GraphOf(Function function) const;
  const Row& RowOf(Block block) const { return GraphOf(block.function()).rows[block.number()]; }
  // Null if there is nothing to update.
  Graph* Analysed(Function function);

  mutable std::vector<Graph> graphs_;
};

}  // namespace morph

#endif  // CORE_ANALYSIS_CONTROL_FLOW_H_
