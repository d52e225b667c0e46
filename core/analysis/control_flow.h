// Reachability, dominance and structured constructs. A function is analysed when first asked about.
// Splits, detours, and most merges and added exits update it at once. Other edits are repaired when
// their step ends, and asking before then costs a whole analysis.

#ifndef CORE_ANALYSIS_CONTROL_FLOW_H_
#define CORE_ANALYSIS_CONTROL_FLOW_H_

#include <cstdint>
#include <vector>

#include "core/analysis/flow_graph.h"
#include "core/ir/editor.h"
#include "core/ir/module.h"

namespace morph {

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

  // Call it when a step's edits are done and the module is whole again.
  void FinishStep(const Module& module);

  void OnAdded(Inst inst) override { Touch(inst); }
  void OnRemoving(Inst inst) override { Touch(inst); }
  void OnChanging(Inst inst) override { Touch(inst); }
  void OnChanged(Inst inst) override { Touch(inst); }
  void OnBlockSplit(Block head, Block tail) override;
  void OnBlocksMerging(Block head, Block tail) override;
  void OnDetourAdded(Block header, Block detour) override;
  void OnExitAdded(Block from, Block to) override;
  void OnControlFlowChanged(Function function) override;

 private:
  struct Entry {
    FlowGraph graph;
    bool needs_repair = false;
    // Made in the middle of this step, when constructs may have been in pieces.
    bool is_provisional = false;
  };

  void Touch(Inst inst);
  const FlowGraph& GraphOf(Function function) const;
  const FlowGraph::Row& RowOf(Block block) const {
    return GraphOf(block.function()).rows[block.number()];
  }
  // Null if there is nothing to update.
  FlowGraph* Analysed(Function function);

  // By function index.
  mutable std::vector<Entry> entries_;
  // In this step.
  std::vector<TouchedBlock> touched_;
};

}  // namespace morph

#endif  // CORE_ANALYSIS_CONTROL_FLOW_H_
