// Random structured control-flow graphs, as yet without conditions or code.

#ifndef GENERATORS_CONTROL_FLOW_GRAPH_H_
#define GENERATORS_CONTROL_FLOW_GRAPH_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/analysis/dominators.h"
#include "core/engine/random.h"
#include "core/ir/module.h"

namespace morph::generator {

// Which graphs to draw. A letter stands for a construct:
//   I  an if        L  a loop     C  a loop that has the next construct in its continue construct
//   S  a switch     B  a branch   X  a conditional exit that has no OpSelectionMerge
struct GraphShape {
  // Each is inside the one before it: "LS" is a switch in a loop.
  std::string_view nest;
  // What else to scatter about, and how many at most.
  std::string_view extras = "IIXXBSL";
  uint32_t most_extras = 2;
  uint32_t most_cases = 3;
  // The chance that an arm ends in a break or continue, and that it ends in a return.
  uint32_t jump_percent = 30;
  uint32_t return_percent = 0;
};

struct Node {
  bool is_loop_header() const { return continue_target != kNoNode; }

  // OpNop for the last node, which is left open.
  Op terminator = Op::OpNop;
  // In the order of the terminator's operands.
  SmallVector<uint32_t> targets;
  uint32_t merge = kNoNode;
  uint32_t continue_target = kNoNode;
  // If this is the test that ends a loop, the target by which it does.
  uint32_t loop_exit = kNoNode;
  // Each is listed once.
  SmallVector<uint32_t> predecessors;
  uint32_t dominator = kNoNode;
  bool is_reachable = false;
  bool is_in_loop = false;
};

struct Graph {
  // False if `b` is another node, and unreachable.
  bool Dominates(uint32_t a, uint32_t b) const;

  // The first is the entry.
  std::vector<Node> nodes;
  // A valid order of blocks. If a node is left open, it is last.
  std::vector<uint32_t> layout;
};

Graph DrawGraph(Random& random, const GraphShape& shape, bool allows_equal_targets);

}  // namespace morph::generator

#endif  // GENERATORS_CONTROL_FLOW_GRAPH_H_
