#include "core/analysis/dominators.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/types/span.h"

namespace morph {
namespace {

// The indices of the edges at one end of each node, as linked lists.
struct EdgeLists {
  EdgeLists(uint32_t node_count, absl::Span<const Edge> edges, uint32_t Edge::* end)
      : first(node_count, kNoNode), next(edges.size()) {
    for (uint32_t i = 0; i < edges.size(); ++i) next[i] = std::exchange(first[edges[i].*end], i);
  }

  std::vector<uint32_t> first, next;
};

std::vector<uint32_t> Postorder(uint32_t node_count, uint32_t root, absl::Span<const Edge> edges) {
  EdgeLists untaken(node_count, edges, &Edge::from);
  std::vector<bool> seen(node_count);
  std::vector<uint32_t> order, path;
  order.reserve(node_count);
  path.reserve(node_count);
  seen[root] = true;
  for (path.push_back(root); !path.empty();) {
    uint32_t& edge = untaken.first[path.back()];
    if (edge == kNoNode) {
      order.push_back(path.back());
      path.pop_back();
      continue;
    }
    const uint32_t to = edges[std::exchange(edge, untaken.next[edge])].to;
    if (!seen[to]) path.push_back(to);
    seen[to] = true;
  }
  return order;
}

}  // namespace

// The iterative algorithm of Cooper, Harvey and Kennedy.
std::vector<uint32_t> ImmediateDominators(uint32_t node_count, uint32_t root,
                                          absl::Span<const Edge> edges) {
  const std::vector<uint32_t> order = Postorder(node_count, root, edges);
  const EdgeLists incoming(node_count, edges, &Edge::to);
  std::vector<uint32_t> rank(node_count), parents(node_count, kNoNode);
  for (uint32_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  parents[root] = root;
  for (bool changed = true; std::exchange(changed, false);) {
    for (size_t i = order.size() - 1; i-- > 0;) {
      uint32_t common = kNoNode;
      for (uint32_t edge = incoming.first[order[i]]; edge != kNoNode; edge = incoming.next[edge]) {
        uint32_t other = edges[edge].from;
        if (parents[other] == kNoNode) continue;
        if (common == kNoNode) common = other;
        while (common != other) {
          uint32_t& lower = rank[common] < rank[other] ? common : other;
          lower = parents[lower];
        }
      }
      changed |= std::exchange(parents[order[i]], common) != common;
    }
  }
  parents[root] = kNoNode;
  return parents;
}

std::vector<uint32_t> WalkAround(absl::Span<const uint32_t> parents, uint32_t root) {
  std::vector<uint32_t> unvisited_child(parents.size(), kNoNode), sibling(parents.size());
  for (uint32_t node = 0; node < parents.size(); ++node) {
    if (parents[node] != kNoNode)
      sibling[node] = std::exchange(unvisited_child[parents[node]], node);
  }
  std::vector<uint32_t> stops;
  stops.reserve(2 * parents.size());
  stops.push_back(Entering(root));
  for (uint32_t node = root; node != kNoNode;) {
    const uint32_t child = unvisited_child[node];
    if (child == kNoNode) {
      stops.push_back(Leaving(std::exchange(node, parents[node])));
    } else {
      unvisited_child[std::exchange(node, child)] = sibling[child];
      stops.push_back(Entering(child));
    }
  }
  return stops;
}

}  // namespace morph
