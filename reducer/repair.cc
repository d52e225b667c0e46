#include "reducer/repair.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/analysis/dominators.h"

namespace morph {
namespace {

// The blocks of all functions as one graph. Node 0 stands for what is outside blocks, and has an
// edge to each function's entry.
struct BlockGraph {
  struct Node {
    Id label = 0;
    // Its instructions in the listing.
    uint32_t begin = 0, end = 0;
    SmallVector<uint32_t> successors = {};
    // Those that its merge instruction names.
    SmallVector<uint32_t> exits = {};
  };

  explicit BlockGraph(const Listing& listing) : node_at(listing.size()) {
    bool is_entry = false;
    uint32_t current = 0;
    for (uint32_t i = 0; i < listing.size(); ++i) {
      is_entry = is_entry || listing[i].opcode == Op::OpFunction;
      if (listing[i].opcode == Op::OpFunctionEnd) current = 0;
      if (listing[i].opcode == Op::OpLabel) {
        current = node_of[listing[i].result] = nodes.size();
        nodes.push_back({listing[i].result, i});
        if (std::exchange(is_entry, false)) nodes[0].successors.push_back(current);
      }
      node_at[i] = current;
      nodes[current].end = i + 1;
    }
    for (uint32_t i = 0; i < listing.size(); ++i) {
      const Op opcode = listing[i].opcode;
      const bool is_merge = opcode == Op::OpSelectionMerge || opcode == Op::OpLoopMerge;
      if (!is_merge && !IsTerminator(opcode)) continue;
      auto& targets = is_merge ? nodes[node_at[i]].exits : nodes[node_at[i]].successors;
      ForEachUsedId(listing[i], [&](Id id) {
        if (node_of.contains(id)) targets.push_back(node_of[id]);
      });
    }
  }

  std::vector<bool> Reached(const IdSet& other_roots) const {
    std::vector<bool> is_reached(nodes.size());
    std::vector<uint32_t> stack = {0};
    for (uint32_t node = 1; node < nodes.size(); ++node) {
      if (other_roots.contains(nodes[node].label)) stack.push_back(node);
    }
    while (!stack.empty()) {
      const uint32_t node = stack.back();
      stack.pop_back();
      if (is_reached[node]) continue;
      is_reached[node] = true;
      stack.insert(stack.end(), nodes[node].successors.begin(), nodes[node].successors.end());
      stack.insert(stack.end(), nodes[node].exits.begin(), nodes[node].exits.end());
    }
    return is_reached;
  }

  std::vector<uint32_t> Dominators() const {
    std::vector<Edge> edges;
    for (uint32_t node = 0; node < nodes.size(); ++node) {
      for (uint32_t successor : nodes[node].successors) edges.push_back({node, successor});
    }
    return ImmediateDominators(nodes.size(), 0, edges);
  }

  std::vector<Node> nodes{1};
  absl::flat_hash_map<Id, uint32_t> node_of;
  // By place in the listing.
  std::vector<uint32_t> node_at;
};

void EraseUnless(Listing& listing, absl::FunctionRef<bool(uint32_t)> stays) {
  uint32_t size = 0;
  for (uint32_t i = 0; i < listing.size(); ++i) {
    if (!stays(i)) continue;
    if (size != i) listing[size] = std::move(listing[i]);
    ++size;
  }
  listing.erase(listing.begin() + size, listing.end());
}

// Whether it can stay.
bool FitPhi(NewInst& phi, std::vector<Id> parents, ConstantFor constant_for) {
  SmallVector<Operand> fitted;
  for (size_t i = 0; i + 1 < phi.operands.size(); i += 2) {
    if (std::erase(parents, phi.operands[i + 1].value) == 0) continue;
    fitted.insert(fitted.end(), {phi.operands[i], phi.operands[i + 1]});
  }
  for (Id parent : parents) {
    const Id constant = constant_for(phi.result);
    if (constant == 0) return false;
    fitted.insert(fitted.end(), {Operand(constant), Operand(parent)});
  }
  phi.operands = fitted;
  return !fitted.empty();
}

// A block that loses a predecessor may gain a dominator that comes later.
void OrderBlocks(Listing& listing) {
  const BlockGraph graph(listing);
  const std::vector<uint32_t> dominators = graph.Dominators();
  std::vector<bool> is_placed(graph.nodes.size());
  Listing ordered;
  ordered.reserve(listing.size());
  for (uint32_t i = 0; i < listing.size(); ++i) {
    if (graph.node_at[i] == 0) ordered.push_back(std::move(listing[i]));
    SmallVector<uint32_t> chain;
    for (uint32_t node = graph.node_at[i]; node != 0 && node != kNoNode && !is_placed[node];
         node = dominators[node]) {
      is_placed[node] = true;
      chain.push_back(node);
    }
    for (; !chain.empty(); chain.pop_back()) {
      const BlockGraph::Node& node = graph.nodes[chain.back()];
      std::move(&listing[node.begin], &listing[node.end - 1] + 1, std::back_inserter(ordered));
    }
  }
  listing = std::move(ordered);
}

}  // namespace

IdSet UnreachedBlocks(const Listing& listing) {
  const BlockGraph graph(listing);
  const std::vector<bool> is_reached = graph.Reached({});
  IdSet labels;
  for (uint32_t node = 1; node < graph.nodes.size(); ++node) {
    if (!is_reached[node]) labels.insert(graph.nodes[node].label);
  }
  return labels;
}

void RepairBlocks(Listing& listing, const IdSet& kept, ConstantFor constant_for) {
  const BlockGraph graph(listing);
  const std::vector<bool> is_reached = graph.Reached(kept);
  std::vector<std::vector<Id>> parents(graph.nodes.size());
  for (uint32_t node = 1; node < graph.nodes.size(); ++node) {
    if (!is_reached[node]) continue;
    const Id label = graph.nodes[node].label;
    for (uint32_t next : graph.nodes[node].successors) {
      if (parents[next].empty() || parents[next].back() != label) parents[next].push_back(label);
    }
  }
  EraseUnless(listing, [&](uint32_t i) {
    const uint32_t node = graph.node_at[i];
    return is_reached[node] &&
           (listing[i].opcode != Op::OpPhi || FitPhi(listing[i], parents[node], constant_for));
  });
}

void RepairUses(Listing& listing, Id first_constant, ConstantFor constant_for) {
  OrderBlocks(listing);
  const BlockGraph graph(listing);
  const std::vector<uint32_t> walk = WalkAround(graph.Dominators(), 0);
  // When the walk makes each stop, and 0 for a block that no branch reaches.
  std::vector<uint32_t> time(Leaving(graph.nodes.size()));
  for (uint32_t i = 0; i < walk.size(); ++i) time[walk[i]] = i + 1;
  absl::flat_hash_map<Id, uint32_t> places;
  for (uint32_t i = 0; i < listing.size(); ++i) {
    if (listing[i].result != 0) places[listing[i].result] = i;
  }

  const auto is_available = [&](Id id, uint32_t place, uint32_t node, bool is_phi) {
    const auto found = places.find(id);
    if (found == places.end()) return id >= first_constant;
    const uint32_t home = graph.node_at[found->second];
    if (home == 0 || node == 0 || listing[found->second].opcode == Op::OpLabel) return true;
    if (!is_phi && found->second >= place) return false;
    return time[Entering(node)] == 0 || (time[Entering(home)] <= time[Entering(node)] &&
                                         time[Leaving(node)] <= time[Leaving(home)]);
  };
  // Whether the instruction can stay.
  const auto mend = [&](uint32_t place) {
    NewInst& inst = listing[place];
    // The sweep sees to these.
    if (inst.opcode == Op::OpEntryPoint) return true;
    const bool is_phi = inst.opcode == Op::OpPhi;
    for (size_t i = 0; i < inst.operands.size(); ++i) {
      Operand& operand = inst.operands[i];
      if (operand.kind != WordKind::kId || (is_phi && i % 2 == 1)) continue;
      const uint32_t node =
          is_phi ? graph.node_of.at(inst.operands[i + 1].value) : graph.node_at[place];
      if (is_available(operand.value, place, node, is_phi)) continue;
      operand.value = node == 0 ? 0 : constant_for(operand.value);
      if (operand.value == 0) return false;
    }
    return true;
  };

  std::vector<bool> is_gone(listing.size());
  for (bool has_lost_id = true; std::exchange(has_lost_id, false);) {
    for (uint32_t i = 0; i < listing.size(); ++i) {
      if (is_gone[i] || mend(i)) continue;
      is_gone[i] = true;
      if (places.erase(listing[i].result) != 0) has_lost_id = true;
    }
  }
  EraseUnless(listing, [&](uint32_t i) { return !is_gone[i]; });
}

void OrderGlobals(Listing& listing) {
  const uint32_t count =
      std::ranges::find(listing, Op::OpFunction, &NewInst::opcode) - listing.begin();
  absl::flat_hash_map<Id, uint32_t> waiting;
  for (uint32_t i = 0; i < count; ++i) {
    const OpcodeClass kind = ClassOf(listing[i].opcode);
    if (kind == OpcodeClass::kTypeDeclaration || kind == OpcodeClass::kConstantCreation) {
      waiting[listing[i].result] = i;
    }
  }
  waiting.erase(0);
  std::vector<bool> is_placed(count);
  Listing ordered;
  const auto place = [&](const auto& self, uint32_t index) -> void {
    if (is_placed[index]) return;
    is_placed[index] = true;
    const NewInst& inst = listing[index];
    if (inst.opcode == Op::OpTypeForwardPointer) waiting.erase(inst.operands.front().value);
    if (inst.result != 0) {
      ForEachUsedId(inst, [&](Id id) {
        if (waiting.contains(id)) self(self, waiting.at(id));
      });
    }
    ordered.push_back(inst);
  };
  for (uint32_t i = 0; i < count; ++i) place(place, i);
  std::ranges::move(ordered, listing.begin());
}

}  // namespace morph
