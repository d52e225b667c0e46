// Dominator trees of graphs whose nodes are small numbers.

#ifndef CORE_ANALYSIS_DOMINATORS_H_
#define CORE_ANALYSIS_DOMINATORS_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"

namespace morph {

inline constexpr uint32_t kNoNode = ~uint32_t{0};

struct Edge {
  uint32_t from;
  uint32_t to;
};

// For each node. It is kNoNode for the root, and for a node that the root does not reach.
std::vector<uint32_t> ImmediateDominators(uint32_t node_count, uint32_t root,
                                          absl::Span<const Edge> edges);

// The stops of a walk around a tree, which enters and later leaves each node. None is 0.
constexpr uint32_t Entering(uint32_t node) { return 2 * node + 1; }
constexpr uint32_t Leaving(uint32_t node) { return 2 * node + 2; }
constexpr uint32_t NodeAt(uint32_t stop) { return (stop - 1) / 2; }

std::vector<uint32_t> WalkAround(absl::Span<const uint32_t> parents, uint32_t root);

}  // namespace morph

#endif  // CORE_ANALYSIS_DOMINATORS_H_
