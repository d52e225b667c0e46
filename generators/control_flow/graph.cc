#include "generators/control_flow/graph.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace morph::generator {
namespace {

// Where the code at some point may go, other than onwards.
struct Scope {
  uint32_t loop_merge = kNoNode;
  uint32_t continue_target = kNoNode;
  uint32_t switch_merge = kNoNode;
  // Only from directly inside that selection.
  uint32_t if_merge = kNoNode;
  // Every path through a continue construct must come to its back edge.
  bool is_in_continue = false;
  bool is_in_loop = false;
};

class GraphDrawer {
 public:
  GraphDrawer(Random& random, const GraphShape& shape, bool allows_equal_targets)
      : random_(random),
        shape_(shape),
        allows_equal_targets_(allows_equal_targets),
        extras_left_(random.Between(0, shape.most_extras)) {}

  Graph Draw() && {
    const uint32_t entry = NewNode();
    node(entry).is_reachable = true;
    Sequence(entry, {}, shape_.nest);
    return std::move(graph_);
  }

 private:
  Node& node(uint32_t index) { return graph_.nodes[index]; }

  uint32_t NewNode() {
    graph_.nodes.emplace_back();
    return graph_.nodes.size() - 1;
  }

  void End(uint32_t from, Op terminator, const SmallVector<uint32_t>& targets = {}) {
    node(from).terminator = terminator;
    node(from).targets = targets;
    for (uint32_t target : targets) {
      Node& to = node(target);
      if (std::ranges::count(to.predecessors, from) == 0) to.predecessors.push_back(from);
      to.is_reachable |= node(from).is_reachable;
    }
  }

  void Fork(uint32_t from, uint32_t a, uint32_t b) {
    if (random_.Coin()) std::swap(a, b);
    End(from, Op::OpBranchConditional, {a, b});
  }

  void EndWithLoopTest(uint32_t from, uint32_t stay, uint32_t leave) {
    Fork(from, stay, leave);
    node(from).loop_exit = leave;
  }

  void Begin(uint32_t index, const Scope& scope) {
    graph_.layout.push_back(index);
    node(index).is_in_loop = scope.is_in_loop;
  }

  // kNoNode if there is none.
  uint32_t DrawExit(const Scope& scope) {
    std::vector<uint32_t> exits = {scope.loop_merge, scope.continue_target, scope.switch_merge,
                                   scope.if_merge};
    std::erase(exits, kNoNode);
    return exits.empty() ? kNoNode : random_.Pick(exits);
  }

  // Begins the node and adds constructs. Gives the open node that follows them, or kNoNode if
  // control cannot get there.
  uint32_t Sequence(uint32_t open, const Scope& scope, std::string_view nest) {
    Begin(open, scope);
    while (node(open).is_reachable) {
      if (extras_left_ > 0 && random_.Percent(30)) {
        --extras_left_;
        open = Construct(random_.Pick(shape_.extras), open, scope, "");
      } else if (!nest.empty()) {
        open = Construct(nest.front(), open, scope, nest.substr(1));
        nest = "";
      } else {
        return open;
      }
    }
    if (scope.is_in_continue || random_.Percent(20)) return open;
    End(open, Op::OpUnreachable);
    return kNoNode;
  }

  // Ends the open node, and gives the next, which has begun.
  uint32_t Construct(char letter, uint32_t open, const Scope& scope, std::string_view nest) {
    const uint32_t next = NewNode();
    if (letter == 'I') {
      If(open, next, scope, nest);
    } else if (letter == 'S') {
      Switch(open, next, scope, nest);
    } else if (letter == 'L' || letter == 'C') {
      Loop(LoopHeader(open, scope), next, scope, nest, letter == 'C');
    } else if (const uint32_t exit = DrawExit(scope); letter == 'X' && exit != kNoNode) {
      Fork(open, next, exit);
    } else if (allows_equal_targets_ && random_.Percent(30)) {
      Fork(open, next, next);
    } else {
      End(open, Op::OpBranch, {next});
    }
    Begin(next, scope);
    return next;
  }

  // An arm of an if or a switch, which goes on to `next` unless it jumps.
  void Arm(uint32_t first, uint32_t next, const Scope& scope, std::string_view nest) {
    const uint32_t last = Sequence(first, scope, nest);
    if (last == kNoNode) return;
    Scope outer = scope;
    outer.if_merge = kNoNode;
    const uint32_t exit = DrawExit(outer);
    const bool may_leave = !scope.is_in_continue;
    if (may_leave && random_.Percent(shape_.return_percent)) {
      End(last, Op::OpReturn);
    } else if (may_leave && last == first && random_.Percent(3)) {
      End(last, Op::OpUnreachable);
    } else if (exit == kNoNode || exit == next || !random_.Percent(shape_.jump_percent)) {
      End(last, Op::OpBranch, {next});
    } else if (node(last).is_reachable && random_.Percent(20)) {
      Fork(last, next, exit);
    } else {
      End(last, Op::OpBranch, {exit});
    }
  }

  void If(uint32_t header, uint32_t merge, Scope scope, std::string_view nest) {
    node(header).merge = merge;
    scope.if_merge = kNoNode;
    const uint32_t exit = DrawExit(scope);
    scope.if_merge = merge;
    const bool has_direct_exit = exit != kNoNode && random_.Percent(shape_.jump_percent / 3);
    const bool is_degenerate = allows_equal_targets_ && random_.Percent(5);
    if (nest.empty() && (has_direct_exit || is_degenerate) && random_.Coin()) {
      Fork(header, merge, has_direct_exit ? exit : merge);
      return;
    }
    std::vector<uint32_t> arms = {NewNode()};
    if (has_direct_exit || is_degenerate) {
      Fork(header, arms[0], has_direct_exit ? exit : arms[0]);
    } else if (random_.Coin()) {
      Fork(header, arms[0], merge);
    } else {
      arms.push_back(NewNode());
      End(header, Op::OpBranchConditional, {arms[0], arms[1]});
      if (random_.Percent(20)) std::swap(arms[0], arms[1]);
    }
    const uint32_t nesting = random_.Pick(arms);
    for (uint32_t arm : arms) Arm(arm, merge, scope, arm == nesting ? nest : "");
  }

  // The literals of a label must be consecutive, and a case must come just before the one that it
  // falls into.
  void Switch(uint32_t header, uint32_t merge, Scope scope, std::string_view nest) {
    node(header).merge = merge;
    scope.switch_merge = merge;
    scope.if_merge = kNoNode;
    const uint32_t least = nest.empty() && random_.Percent(30) ? 0 : 1;
    std::vector<uint32_t> arms(random_.Percent(12) ? least : random_.Between(2, shape_.most_cases));
    for (uint32_t& arm : arms) arm = NewNode();
    const uint32_t fallback = arms.empty() || random_.Percent(25) ? merge : random_.Pick(arms);
    const uint32_t fall_percent = random_.Pick(std::array{0, 30, 60, 100});

    SmallVector<uint32_t> targets = {fallback}, nexts;
    bool lists_merge = random_.Percent(25);
    const auto list = [&](uint32_t target) {
      targets.insert(targets.end(), random_.Percent(75) ? 1 : random_.Between(2, 3), target);
    };
    for (size_t i = 0; i < arms.size(); ++i) {
      if (lists_merge && (i == 0 || nexts.back() == merge) && random_.Coin()) {
        list(merge);
        lists_merge = false;
      }
      if (arms[i] != fallback || random_.Percent(30)) list(arms[i]);
      nexts.push_back(i + 1 < arms.size() && random_.Percent(fall_percent) ? arms[i + 1] : merge);
    }
    if (lists_merge) list(merge);
    End(header, Op::OpSwitch, targets);
    const uint32_t nesting = random_.Below(arms.size());
    for (size_t i = 0; i < arms.size(); ++i)
      Arm(arms[i], nexts[i], scope, i == nesting ? nest : "");
  }

  // The open node itself may do, even if it is a merge block or has several predecessors.
  uint32_t LoopHeader(uint32_t open, const Scope& scope) {
    const bool is_continue_target =
        std::ranges::count(graph_.nodes, open, &Node::continue_target) != 0;
    if (open != 0 && !is_continue_target && random_.Percent(30)) return open;
    const uint32_t header = NewNode();
    End(open, Op::OpBranch, {header});
    Begin(header, scope);
    return header;
  }

  enum class Test { kInHeader, kAfterHeader, kAfterBody, kOnBackEdge, kNeverRepeats };

  void Loop(uint32_t header, uint32_t merge, const Scope& outer, std::string_view nest,
            bool nests_in_continue) {
    node(header).merge = merge;
    node(header).is_in_loop = true;
    if (nest.empty() && random_.Percent(25)) {
      node(header).continue_target = header;
      EndWithLoopTest(header, header, merge);
      return;
    }
    const uint32_t next = NewNode();
    node(header).continue_target = next;
    const Test test = random_.Pick(
        std::array{Test::kInHeader, Test::kInHeader, Test::kAfterHeader, Test::kAfterHeader,
                   Test::kAfterBody, Test::kOnBackEdge, Test::kOnBackEdge, Test::kNeverRepeats});
    const Scope scope = {.loop_merge = merge,
                         .continue_target = next,
                         .is_in_continue = outer.is_in_continue,
                         .is_in_loop = true};
    LoopBody(header, test, scope, nests_in_continue ? "" : nest);

    const uint32_t latch =
        Sequence(next, {.is_in_continue = true, .is_in_loop = true}, nests_in_continue ? nest : "");
    if (node(latch).is_reachable && (test == Test::kOnBackEdge || random_.Percent(10))) {
      EndWithLoopTest(latch, header, merge);
    } else {
      End(latch, Op::OpBranch, {header});
    }
  }

  void LoopBody(uint32_t header, Test test, const Scope& scope, std::string_view nest) {
    const uint32_t merge = scope.loop_merge, next = scope.continue_target;
    const bool needs_body =
        !nest.empty() || test == Test::kAfterBody || test == Test::kNeverRepeats;
    const uint32_t body = needs_body || random_.Percent(75) ? NewNode() : next;
    if (test == Test::kInHeader) {
      EndWithLoopTest(header, body, merge);
    } else if (test == Test::kAfterHeader) {
      const uint32_t top = NewNode();
      End(header, Op::OpBranch, {top});
      Begin(top, scope);
      EndWithLoopTest(top, body, merge);
    } else if (body != next && random_.Percent(15)) {
      Fork(header, body, next);
    } else {
      End(header, Op::OpBranch, {body});
    }
    const uint32_t last = body == next ? kNoNode : Sequence(body, scope, nest);
    if (last == kNoNode) return;
    if (test == Test::kAfterBody && node(last).is_reachable) {
      EndWithLoopTest(last, next, merge);
    } else if (!scope.is_in_continue && random_.Percent(shape_.return_percent / 4)) {
      End(last, Op::OpReturn);
    } else {
      End(last, Op::OpBranch, {test == Test::kNeverRepeats || random_.Percent(4) ? merge : next});
    }
  }

  Random& random_;
  const GraphShape& shape_;
  const bool allows_equal_targets_;
  uint32_t extras_left_;
  Graph graph_;
};

// Structural dominance also counts edges from a header to its merge block and continue target.
std::vector<uint32_t> DominatorsOf(const Graph& graph, bool is_structural) {
  std::vector<Edge> edges;
  for (uint32_t from = 0; from < graph.nodes.size(); ++from) {
    const Node& node = graph.nodes[from];
    for (uint32_t to : node.targets) edges.push_back({from, to});
    for (uint32_t to : {node.merge, node.continue_target}) {
      if (is_structural && to != kNoNode) edges.push_back({from, to});
    }
  }
  return ImmediateDominators(graph.nodes.size(), 0, edges);
}

// Any order will do in which a block follows its dominators. The first and the last stay.
void ShuffleLayout(Random& random, Graph& graph) {
  const std::vector<uint32_t> structural = DominatorsOf(graph, true);
  std::vector<uint32_t> layout = {0};
  for (size_t i = 1; i + 1 < graph.layout.size(); ++i) {
    const uint32_t index = graph.layout[i];
    uint32_t earliest = layout.size();
    while (earliest > 1 && layout[earliest - 1] != structural[index] &&
           layout[earliest - 1] != graph.nodes[index].dominator) {
      --earliest;
    }
    layout.insert(layout.begin() + random.Between(earliest, layout.size()), index);
  }
  layout.push_back(graph.layout.back());
  graph.layout = std::move(layout);
}

}  // namespace

bool Graph::Dominates(uint32_t a, uint32_t b) const {
  while (b != a && b != kNoNode) b = nodes[b].dominator;
  return b == a;
}

Graph DrawGraph(Random& random, const GraphShape& shape, bool allows_equal_targets) {
  Graph graph = GraphDrawer(random, shape, allows_equal_targets).Draw();
  const std::vector<uint32_t> dominators = DominatorsOf(graph, false);
  for (size_t i = 0; i < dominators.size(); ++i) graph.nodes[i].dominator = dominators[i];
  if (random.Percent(12)) ShuffleLayout(random, graph);
  return graph;
}

}  // namespace morph::generator
