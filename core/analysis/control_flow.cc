#include "core/analysis/control_flow.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/ir/module.h"

namespace morph {
namespace {

uint32_t Enter(Block block) { return 2 * block.number() + 1; }
uint32_t Leave(Block block) { return 2 * block.number() + 2; }
uint32_t NumberOf(uint32_t tour_node) { return (tour_node - 1) / 2; }

Nesting Within(Inst merge, Nesting outer, bool in_continue) {
  if (!outer.is_known) return outer;
  return {true, in_continue, outer.depth + 1, merge.index()};
}

}  // namespace

std::vector<Block> ReversePostorder(Function function, SmallVector<Block> (*successors_of)(Block)) {
  std::vector<Block> order;
  std::vector<bool> seen(function.block_bound());
  std::vector<std::pair<Block, SmallVector<Block>>> path;
  const auto visit = [&](Block block) {
    if (!block || seen[block.number()]) return;
    seen[block.number()] = true;
    path.emplace_back(block, successors_of(block));
  };
  for (visit(function.entry()); !path.empty();) {
    auto& [block, successors] = path.back();
    if (successors.empty()) {
      order.push_back(block);
      path.pop_back();
    } else {
      const Block next = successors.back();
      successors.pop_back();
      visit(next);
    }
  }
  std::ranges::reverse(order);
  return order;
}

bool ControlFlow::Dominates(Block a, Block b) const {
  if (a.function() != b.function() || !IsReachable(a) || !IsReachable(b)) return false;
  const OrderedList& tour = GraphOf(a.function()).tour;
  return !tour.IsBefore(Enter(b), Enter(a)) && tour.IsBefore(Enter(b), Leave(a));
}

bool ControlFlow::StrictlyDominates(Inst a, Inst b) const {
  if (a.block() == b.block()) return a.block() && a.IsBefore(b);
  return Dominates(a.block(), b.block());
}

Block ControlFlow::ImmediateDominator(Block block) const {
  return {block.module(), block ? RowOf(block).dominator : 0};
}

bool ControlFlow::IsInConstruct(Block block, Inst merge) const {
  while (block && block != merge.block()) block = ConstructOf(block).block();
  return static_cast<bool>(block);
}

void ControlFlow::OnBlockSplit(Block head, Block tail) {
  Graph* graph = Analysed(head.function());
  if (graph == nullptr) return;
  Row& row = graph->rows[tail.number()] = graph->rows[head.number()];
  if (!row.is_reachable) return;
  row.dominator = head.index();
  OrderedList& tour = graph->tour;
  tour.InsertAfter(Enter(head), Enter(tail));
  tour.InsertAfter(tour.previous(Leave(head)), Leave(tail));
  // A child's leaving follows its entering in number, so this steps from child to child.
  for (uint32_t child = tour.next(Enter(tail)); child != Leave(tail);
       child = tour.next(child + 1)) {
    graph->rows[NumberOf(child)].dominator = tail.index();
  }
}

void ControlFlow::OnBlocksMerging(Block head, Block tail) {
  Graph* graph = Analysed(head.function());
  if (graph == nullptr || !graph->rows[tail.number()].is_reachable) return;
  OrderedList& tour = graph->tour;
  for (uint32_t child = tour.next(Enter(tail)); child != Leave(tail);
       child = tour.next(child + 1)) {
    graph->rows[NumberOf(child)].dominator = head.index();
  }
  tour.Remove(Enter(tail));
  tour.Remove(Leave(tail));
}

void ControlFlow::OnDetourAdded(Block header, Block detour) {
  if (detour.Successors().front().Predecessors().size() > 2)
    OnControlFlowChanged(header.function());
  Graph* graph = Analysed(header.function());
  if (graph == nullptr) return;
  const Row above = graph->rows[header.number()];
  graph->rows[detour.number()] = {above.is_reachable, above.is_reachable ? header.index() : 0,
                                  Within(header.merge(), above.nesting, above.nesting.in_continue)};
  if (!above.is_reachable) return;
  graph->tour.InsertAfter(Enter(header), Enter(detour));
  graph->tour.InsertAfter(Enter(detour), Leave(detour));
}

void ControlFlow::OnExitAdded(Block from, Block to) {
  if (Analysed(from.function()) && IsReachable(from) && !Dominates(ImmediateDominator(to), from)) {
    OnControlFlowChanged(from.function());
  }
}

void ControlFlow::OnControlFlowChanged(Function function) {
  if (function.index() < graphs_.size()) graphs_[function.index()] = {};
}

// The iterative algorithm of Cooper, Harvey and Kennedy, on ranks in reverse postorder.
void ControlFlow::FindDominators(Function function, Graph& graph) {
  const std::vector<Block> order =
      ReversePostorder(function, [](Block block) { return block.Successors(); });
  constexpr uint32_t kNone = ~uint32_t{0};
  std::vector<uint32_t> rank(function.block_bound(), kNone);
  for (uint32_t i = 0; i < order.size(); ++i) rank[order[i].number()] = i;
  std::vector<uint32_t> parent(order.size(), kNone);
  parent[0] = 0;
  for (bool changed = true; std::exchange(changed, false);) {
    for (uint32_t i = 1; i < order.size(); ++i) {
      uint32_t common = kNone;
      for (Block predecessor : order[i].Predecessors()) {
        uint32_t other = rank[predecessor.number()];
        if (other == kNone || parent[other] == kNone) continue;
        if (common == kNone) common = other;
        while (common != other) {
          uint32_t& lower = common > other ? common : other;
          lower = parent[lower];
        }
      }
      changed |= std::exchange(parent[i], common) != common;
    }
  }
  for (uint32_t i = 0; i < order.size(); ++i) {
    const Block block = order[i];
    Row& row = graph.rows[block.number()];
    row.is_reachable = true;
    row.dominator = i == 0 ? 0 : order[parent[i]].index();
    graph.tour.InsertAfter(i == 0 ? 0 : Enter(order[parent[i]]), Enter(block));
    graph.tour.InsertAfter(Enter(block), Leave(block));
  }
}

// A header claims its merge block and continue target before anything inside it can branch there,
// so the first claim on a block is the right one.
void ControlFlow::FindConstructs(Function function, Graph& graph) {
  std::vector<Block> pending;
  const auto claim = [&](Block block, Nesting nesting) {
    if (!block || graph.rows[block.number()].nesting.is_known) return;
    graph.rows[block.number()].nesting = nesting;
    pending.push_back(block);
  };
  for (claim(function.entry(), {.is_known = true}); !pending.empty();) {
    const Block block = pending.back();
    pending.pop_back();
    Nesting nesting = graph.rows[block.number()].nesting;
    if (const Inst merge = block.merge()) {
      claim(merge.operand(at::OpLoopMerge::kMergeBlock).block(), nesting);
      bool in_continue = nesting.in_continue;
      if (merge.Is(Op::OpLoopMerge)) {
        const Block continue_target = merge.operand(at::OpLoopMerge::kContinueTarget).block();
        claim(continue_target, Within(merge, nesting, true));
        in_continue = continue_target == block;
      }
      nesting = Within(merge, nesting, in_continue);
    }
    for (Block successor : block.Successors()) claim(successor, nesting);
  }
}

const ControlFlow::Graph& ControlFlow::GraphOf(Function function) const {
  if (function.index() >= graphs_.size()) graphs_.resize(function.module().function_bound());
  Graph& graph = graphs_[function.index()];
  if (graph.rows.empty()) {
    graph.rows.resize(function.block_bound());
    FindDominators(function, graph);
    FindConstructs(function, graph);
  }
  return graph;
}

ControlFlow::Graph* ControlFlow::Analysed(Function function) {
  if (function.index() >= graphs_.size() || graphs_[function.index()].rows.empty()) return nullptr;
  graphs_[function.index()].rows.resize(function.block_bound());
  return &graphs_[function.index()];
}

}  // namespace morph
