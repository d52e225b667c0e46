#include "core/analysis/control_flow.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/ir/module.h"

namespace morph {

bool ControlFlow::Dominates(Block a, Block b) const {
  if (!a || a.function() != b.function()) return false;
  const FlowGraph& graph = GraphOf(a.function());
  return graph.rows[a.number()].is_reachable && graph.rows[b.number()].is_reachable &&
         graph.Dominates(a.number(), b.number());
}

bool ControlFlow::StrictlyDominates(Inst a, Inst b) const {
  if (a.block() == b.block()) return a.block() && a.IsBefore(b);
  return Dominates(a.block(), b.block());
}

Block ControlFlow::ImmediateDominator(Block block) const {
  if (!block || RowOf(block).dominator == kNoNode) return {block.module(), 0};
  return {block.module(), GraphOf(block.function()).rows[RowOf(block).dominator].block};
}

bool ControlFlow::IsInConstruct(Block block, Inst merge) const {
  while (block && block != merge.block()) block = ConstructOf(block).block();
  return static_cast<bool>(block);
}

void ControlFlow::FinishStep(const Module& module) {
  for (const TouchedBlock& block : touched_) {
    if (block.function >= entries_.size()) continue;
    Entry& entry = entries_[block.function];
    entry.is_provisional = false;
    if (std::exchange(entry.needs_repair, false) &&
        !RepairFlow(Function(module, block.function), touched_, entry.graph)) {
      entry = {};
    }
  }
  touched_.clear();
}

void ControlFlow::Touch(Inst inst) {
  if (!inst.ShapesControlFlow()) return;
  const auto touch = [&](Block block) {
    if (block) touched_.push_back({block.function().index(), block.number(), block.index()});
  };
  touch(inst.block());
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    if (inst.operand(i).Is(Op::OpLabel)) touch(inst.operand(i).block());
  }
}

void ControlFlow::OnBlockSplit(Block head, Block tail) {
  Touch(tail.merge());
  Touch(tail.terminator());
  FlowGraph* graph = Analysed(head.function());
  if (graph == nullptr) return;
  FlowGraph::Row& row = graph->rows[tail.number()] = graph->rows[head.number()];
  row.block = tail.index();
  if (!row.is_reachable) return;
  row.dominator = head.number();
  graph->ForEachChild(head.number(),
                      [&](uint32_t child) { graph->rows[child].dominator = tail.number(); });
  OrderedList& tour = graph->tour;
  tour.InsertAfter(Entering(head.number()), Entering(tail.number()));
  tour.InsertAfter(tour.previous(Leaving(head.number())), Leaving(tail.number()));
}

void ControlFlow::OnBlocksMerging(Block head, Block tail) {
  Touch(tail.merge());
  Touch(tail.terminator());
  FlowGraph* graph = Analysed(head.function());
  if (graph == nullptr || !std::exchange(graph->rows[tail.number()], {}).is_reachable) return;
  graph->ForEachChild(tail.number(),
                      [&](uint32_t child) { graph->rows[child].dominator = head.number(); });
  graph->tour.Remove(Entering(tail.number()));
  graph->tour.Remove(Leaving(tail.number()));
}

void ControlFlow::OnDetourAdded(Block header, Block detour) {
  if (detour.Successors().front().Predecessors().size() > 2)
    OnControlFlowChanged(header.function());
  FlowGraph* graph = Analysed(header.function());
  if (graph == nullptr) return;
  const FlowGraph::Row above = graph->rows[header.number()];
  graph->rows[detour.number()] = {detour.index(), above.is_reachable ? header.number() : kNoNode,
                                  above.is_reachable, above.nesting.After(header)};
  if (!above.is_reachable) return;
  graph->tour.InsertAfter(Entering(header.number()), Entering(detour.number()));
  graph->tour.InsertAfter(Entering(detour.number()), Leaving(detour.number()));
}

void ControlFlow::OnExitAdded(Block from, Block to) {
  if (Analysed(from.function()) && IsReachable(from) && !Dominates(ImmediateDominator(to), from)) {
    OnControlFlowChanged(from.function());
  }
}

void ControlFlow::OnControlFlowChanged(Function function) {
  if (Analysed(function) == nullptr) return;
  Entry& entry = entries_[function.index()];
  entry.needs_repair = true;
  if (entry.is_provisional) entry = {};
}

const FlowGraph& ControlFlow::GraphOf(Function function) const {
  if (function.index() >= entries_.size()) entries_.resize(function.module().function_bound());
  Entry& entry = entries_[function.index()];
  if (entry.graph.rows.empty() || entry.needs_repair) {
    const bool is_touched = std::ranges::count(touched_, function.index(), &TouchedBlock::function);
    entry = {.graph = AnalyseFlow(function), .is_provisional = is_touched};
  }
  return entry.graph;
}

FlowGraph* ControlFlow::Analysed(Function function) {
  if (function.index() >= entries_.size()) return nullptr;
  Entry& entry = entries_[function.index()];
  if (entry.graph.rows.empty() || entry.needs_repair) return nullptr;
  entry.graph.rows.resize(function.block_bound());
  return &entry.graph;
}

}  // namespace morph
