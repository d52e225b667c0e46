// Says what each branch of a graph tests, and finds inputs whose paths end and between them take
// as many edges as they can.
//
// A clock ticks in every loop header. A node runs at most once between two ticks, so one bit for
// each tick can steer it any way.

#ifndef GENERATORS_CONTROL_FLOW_PATHS_H_
#define GENERATORS_CONTROL_FLOW_PATHS_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/engine/random.h"
#include "core/ir/module.h"
#include "generators/control_flow/graph.h"

namespace morph::generator {

// The part of the input that steers one node. Its values are conditions or selectors.
struct Steering {
  uint32_t word = 0;
  std::array<uint64_t, 2> values = {0, 1};
};

// Where a node's condition or selector comes from.
struct Decision {
  enum class Kind {
    kNone,
    // values[0]
    kInput,
    // values[word >> clock & 1]
    kBitOfInput,
    // (clock < word) != is_negated
    kDeadline,
    kConstant,
    // That of `source`, which dominates this node. A condition may be negated.
    kRepeated,
    // A variable that starts as `constant`, and to which some nodes store other constants.
    kFlag,
  };

  Kind kind = Kind::kNone;
  bool is_negated = false;
  uint64_t constant = 0;
  uint32_t source = kNoNode;
  std::map<uint32_t, uint64_t> stores;
  // Of a switch.
  std::vector<uint64_t> literals;
};

struct Paths {
  // For each node.
  std::vector<Decision> decisions;
  // For each path, and then each node.
  std::vector<std::vector<Steering>> inputs;
  // Whether any path runs the node.
  std::vector<bool> is_visited;
};

// `known_percent` of the decisions are such that a compiler can work them out, on some edges at
// least. Nothing if too little of the graph can be run.
std::optional<Paths> DrawPaths(Random& random, const Graph& graph, Type selector,
                               uint32_t known_percent, uint32_t count);

}  // namespace morph::generator

#endif  // GENERATORS_CONTROL_FLOW_PATHS_H_
