#include "core/analysis/flow_graph.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "core/analysis/dominators.h"
#include "core/ir/module.h"

namespace morph {

Nesting Nesting::After(Block block) const {
  const Inst merge = block.merge();
  if (!merge) return *this;
  if (!merge.Is(Op::OpLoopMerge)) return Within(merge, in_continue);
  return Within(merge, merge.operand(at::OpLoopMerge::kContinueTarget).block() == block);
}

FlowGraph AnalyseFlow(Function function) {
  FlowGraph graph;
  graph.rows.resize(function.block_bound());
  std::vector<Edge> edges;
  edges.reserve(2 * graph.rows.size());
  // Edges are followed, since in the middle of a step the layout may have gaps.
  std::vector<Block> pending;
  const auto reach = [&](Block block) {
    if (!std::exchange(graph.rows[block.number()].block, block.index())) pending.push_back(block);
  };
  for (reach(function.entry()); !pending.empty();) {
    const Block block = pending.back();
    pending.pop_back();
    for (Block successor : block.Successors()) {
      if (successor.function() != function) continue;
      edges.push_back({block.number(), successor.number()});
      reach(successor);
    }
  }
  for (Block block : function.blocks()) graph.rows[block.number()].block = block.index();
  const uint32_t entry = function.entry().number();
  const std::vector<uint32_t> parents = ImmediateDominators(graph.rows.size(), entry, edges);
  graph.tour.Reserve(Leaving(graph.rows.size()));
  for (uint32_t stop : WalkAround(parents, entry)) {
    graph.tour.Append(stop);
    graph.rows[NodeAt(stop)].is_reachable = true;
    graph.rows[NodeAt(stop)].dominator = parents[NodeAt(stop)];
  }
  FindConstructs(function, graph);
  return graph;
}

// A header claims its merge block and continue target before anything inside it can branch there,
// so the first claim on a block is the right one.
void FindConstructs(Function function, FlowGraph& graph) {
  for (FlowGraph::Row& row : graph.rows) row.nesting = {};
  std::vector<Block> pending;
  const auto claim = [&](Block block, Nesting nesting) {
    if (block.function() != function || graph.rows[block.number()].nesting.is_known) return;
    graph.rows[block.number()].nesting = nesting;
    pending.push_back(block);
  };
  for (claim(function.entry(), {.is_known = true}); !pending.empty();) {
    const Block block = pending.back();
    pending.pop_back();
    const Nesting nesting = graph.rows[block.number()].nesting;
    const Inst merge = block.merge();
    claim(merge.operand(at::OpLoopMerge::kMergeBlock).block(), nesting);
    if (merge.Is(Op::OpLoopMerge)) {
      claim(merge.operand(at::OpLoopMerge::kContinueTarget).block(), nesting.Within(merge, true));
    }
    const Nesting inner = nesting.After(block);
    for (Block successor : block.Successors()) claim(successor, inner);
  }
}

}  // namespace morph
