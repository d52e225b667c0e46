// Edges that change among some blocks can change only the dominators below the nearest block that
// dominates them all. And a subtree down there that holds none of them is still entered only by its
// root, so it can be folded into one node. What is left is a small graph, which is analysed afresh.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "core/analysis/dominators.h"
#include "core/analysis/flow_graph.h"
#include "core/ir/module.h"

namespace morph {
namespace {

// Null if it has been removed, or has gone to another function.
Block BlockOf(Function function, const FlowGraph& graph, uint32_t number) {
  const Block block(function.module(), graph.rows[number].block);
  const bool is_there = block.function() == function && block.number() == number;
  return is_there ? block : function.module().none().block();
}

class DominatorRepair {
 public:
  DominatorRepair(Function function, FlowGraph& graph) : function_(function), graph_(graph) {}

  // `seeds` gets every block whose dominator may have changed, with parents before children.
  bool Run(absl::Span<const uint32_t> touched, const absl::flat_hash_set<uint32_t>& added,
           std::vector<uint32_t>& seeds) {
    const uint32_t root = CommonDominator(touched);
    if (root == kNoNode) return true;
    Unfold(root, touched);
    ListOldNodes(root);
    const size_t old_count = nodes_.size();
    for (uint32_t number : touched) {
      if (!graph_.rows[number].is_reachable && At(number)) AddNode(number, /*is_folded=*/false);
    }
    const std::vector<uint32_t> parents = ImmediateDominators(nodes_.size(), 0, ListEdges());
    for (size_t i = 1; i < nodes_.size(); ++i) {
      // An old block that becomes reachable, or ceases to be, affects blocks anywhere after it.
      const bool is_reachable = parents[i] != kNoNode;
      if (is_reachable != (i < old_count) && !added.contains(nodes_[i].number)) return false;
      if (is_reachable && nodes_[parents[i]].is_folded) return false;
    }
    Replant(parents, seeds);
    return true;
  }

 private:
  struct Node {
    uint32_t number;
    bool is_folded;
    // The stops of a folded subtree, unless it stays where it is.
    std::vector<uint32_t> stops = {};
  };

  Block At(uint32_t number) const { return BlockOf(function_, graph_, number); }
  bool WasReachable(Block block) const {
    return block.function() == function_ && graph_.rows[block.number()].is_reachable;
  }

  uint32_t CommonDominator(absl::Span<const uint32_t> touched) const {
    uint32_t common = kNoNode;
    for (uint32_t number : touched) {
      if (!graph_.rows[number].is_reachable) continue;
      if (common == kNoNode) common = number;
      while (!graph_.Dominates(common, number) || !At(common)) {
        common = graph_.rows[common].dominator;
      }
    }
    return common;
  }

  void Unfold(uint32_t root, absl::Span<const uint32_t> touched) {
    unfolded_.insert(root);
    const auto unfold_path_to = [&](uint32_t number) {
      while (unfolded_.insert(number).second) number = graph_.rows[number].dominator;
    };
    for (uint32_t number : touched) {
      if (!graph_.rows[number].is_reachable) continue;
      unfold_path_to(number);
      // Any of these may become its dominator.
      for (Block from : At(number).Predecessors()) {
        if (WasReachable(from) && graph_.Dominates(root, from.number()) &&
            !graph_.Dominates(number, from.number())) {
          unfold_path_to(from.number());
        }
      }
    }
  }

  void AddNode(uint32_t number, bool is_folded) {
    if (is_folded) folded_.push_back(nodes_.size());
    node_of_[number] = nodes_.size();
    nodes_.push_back({number, is_folded});
  }

  void ListOldNodes(uint32_t root) {
    for (uint32_t stop = Entering(root); stop != Leaving(root); stop = graph_.tour.next(stop)) {
      const uint32_t number = NodeAt(stop);
      if (stop == Leaving(number) || !At(number)) continue;
      AddNode(number, !unfolded_.contains(number));
      if (nodes_.back().is_folded) stop = Leaving(number);
    }
  }

  std::optional<uint32_t> NodeHolding(Block block) const {
    if (block.function() != function_) return std::nullopt;
    if (const auto own = node_of_.find(block.number()); own != node_of_.end()) return own->second;
    if (!WasReachable(block)) return std::nullopt;
    const auto holder = std::ranges::partition_point(folded_, [&](uint32_t node) {
      return graph_.tour.IsBefore(Leaving(nodes_[node].number), Entering(block.number()));
    });
    return holder == folded_.end() ? std::nullopt : std::optional(*holder);
  }

  std::vector<Edge> ListEdges() const {
    std::vector<Edge> edges;
    for (uint32_t to = 1; to < nodes_.size(); ++to) {
      for (Block block : At(nodes_[to].number).Predecessors()) {
        if (const std::optional<uint32_t> from = NodeHolding(block)) edges.push_back({*from, to});
      }
    }
    return edges;
  }

  // All but the largest, which is often the whole rest of the function. They are walked side by
  // side, so that its end is never sought.
  void LiftFoldedSubtrees() {
    for (std::vector<uint32_t> growing = folded_; !growing.empty();) {
      if (growing.size() == 1) return nodes_[growing[0]].stops.clear();
      std::erase_if(growing, [&](uint32_t index) {
        Node& node = nodes_[index];
        node.stops.push_back(node.stops.empty() ? Entering(node.number)
                                                : graph_.tour.next(node.stops.back()));
        return node.stops.back() == Leaving(node.number);
      });
    }
  }

  void Replant(absl::Span<const uint32_t> parents, std::vector<uint32_t>& seeds) {
    OrderedList& tour = graph_.tour;
    uint32_t last = tour.previous(Entering(nodes_[0].number));
    LiftFoldedSubtrees();
    for (const Node& node : nodes_) {
      for (uint32_t stop : node.stops) tour.Remove(stop);
    }
    for (uint32_t number : unfolded_) {
      tour.Remove(Entering(number));
      tour.Remove(Leaving(number));
      if (!At(number)) graph_.rows[number] = {};
    }
    const auto plant = [&](uint32_t stop) { tour.InsertAfter(std::exchange(last, stop), stop); };
    for (uint32_t stop : WalkAround(parents, 0)) {
      const uint32_t index = NodeAt(stop);
      const Node& node = nodes_[index];
      if (stop == Leaving(index)) {
        if (!node.is_folded) plant(Leaving(node.number));
        last = Leaving(node.number);
        continue;
      }
      if (!node.is_folded) plant(Entering(node.number));
      std::ranges::for_each(node.stops, plant);
      graph_.rows[node.number].is_reachable = true;
      if (index != 0) graph_.rows[node.number].dominator = nodes_[parents[index]].number;
      seeds.push_back(node.number);
    }
  }

  Function function_;
  FlowGraph& graph_;
  absl::flat_hash_set<uint32_t> unfolded_;
  // The root, the other old ones in the order of the tour, and then the new.
  std::vector<Node> nodes_;
  absl::flat_hash_map<uint32_t, uint32_t> node_of_;
  // Indices in nodes_.
  std::vector<uint32_t> folded_;
};

// In structured code it follows from that of one other block. Nothing if it is not clear which.
std::optional<Nesting> DeriveNesting(const FlowGraph& graph, Block block) {
  const auto of = [&](Block other) {
    return other.function() == block.function() ? graph.rows[other.number()].nesting : Nesting();
  };
  std::optional<Nesting> as_merge;
  for (Use use : block.label().uses()) {
    const Block header = use.user().block();
    if (!use.user().IsMerge() || header == block || !of(header).is_known) continue;
    if (use.position() != at::OpLoopMerge::kMergeBlock) return of(header).Within(use.user(), true);
    as_merge = of(header);
  }
  if (as_merge) return as_merge;
  const FlowGraph::Row& row = graph.rows[block.number()];
  if (row.is_reachable) {
    if (row.dominator == kNoNode) return Nesting{.is_known = true};
    const Block dominator(block.module(), graph.rows[row.dominator].block);
    return of(dominator).After(dominator);
  }
  const SmallVector<Block> predecessors = block.Predecessors();
  if (predecessors.size() > 1) return std::nullopt;
  return predecessors.empty() ? Nesting() : of(predecessors[0]).After(predecessors[0]);
}

bool RepairConstructs(Function function, std::vector<uint32_t> pending, FlowGraph& graph) {
  const size_t seed_count = pending.size();
  for (size_t i = 0; i < pending.size(); ++i) {
    const uint32_t number = pending[i];
    const Block block = BlockOf(function, graph, number);
    if (!block) continue;
    const std::optional<Nesting> nesting = DeriveNesting(graph, block);
    // A loop that nothing enters any more would deepen without end.
    if (!nesting || i > seed_count + 4 * graph.rows.size()) return false;
    const bool is_same = std::exchange(graph.rows[number].nesting, *nesting) == *nesting;
    const bool is_reachable = graph.rows[number].is_reachable;
    if (is_same && (is_reachable || i >= seed_count)) continue;
    if (is_reachable) graph.ForEachChild(number, [&](uint32_t child) { pending.push_back(child); });
    for (Inst inst : {block.merge(), is_reachable ? block.module().none() : block.terminator()}) {
      for (uint32_t word = 0; word < inst.word_count(); ++word) {
        const Inst label = inst.operand(word);
        if (label.Is(Op::OpLabel) && label.function() == function) {
          pending.push_back(label.block().number());
        }
      }
    }
  }
  return true;
}

}  // namespace

bool RepairFlow(Function function, absl::Span<const TouchedBlock> touched, FlowGraph& graph) {
  const Block entry = function.entry();
  if (!entry || graph.tour.next(0) != Entering(entry.number())) return false;
  graph.rows.resize(function.block_bound());
  std::vector<uint32_t> numbers;
  absl::flat_hash_set<uint32_t> added;
  for (const TouchedBlock& block : touched) {
    if (block.function != function.index()) continue;
    numbers.push_back(block.number);
    if (std::exchange(graph.rows[block.number].block, block.index) == 0) added.insert(block.number);
  }
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());

  std::vector<uint32_t> seeds;
  if (!DominatorRepair(function, graph).Run(numbers, added, seeds)) return false;
  for (uint32_t number : numbers) {
    if (!graph.rows[number].is_reachable) seeds.push_back(number);
  }
  const bool is_structured = function.module().Has(spv::Capability::Shader);
  if (!is_structured || !RepairConstructs(function, std::move(seeds), graph)) {
    FindConstructs(function, graph);
  }
  return true;
}

}  // namespace morph
