// What ControlFlow knows of one function, and the ways to work it out.

#ifndef CORE_ANALYSIS_FLOW_GRAPH_H_
#define CORE_ANALYSIS_FLOW_GRAPH_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/analysis/dominators.h"
#include "core/ir/module.h"
#include "core/ir/ordered_list.h"

namespace morph {

// Where a block lies. A header counts as outside its own construct.
struct Nesting {
  // That of a block in the construct of `merge`, whose header has this one.
  Nesting Within(Inst merge, bool is_in_continue) const {
    return is_known ? Nesting{true, is_in_continue, depth + 1, merge.index()} : *this;
  }
  // That of the successors of a block that has this one, unless they end a construct.
  Nesting After(Block block) const;

  // Whether branches, merge declarations and continue declarations lead to it from the entry. If
  // not, the rest is unknown.
  bool is_known = false;
  // Whether it is in the continue construct of its innermost loop.
  bool in_continue = false;
  uint32_t depth = 0;
  // The index of the merge instruction of the innermost construct, which splits leave unchanged.
  uint32_t construct = 0;

  bool operator==(const Nesting&) const = default;
};

// Blocks are named by Block::number().
struct FlowGraph {
  struct Row {
    // Its Block::index(), or 0 if it is yet to be analysed.
    uint32_t block = 0;
    uint32_t dominator = kNoNode;
    bool is_reachable = false;
    Nesting nesting;
  };

  // Both must be reachable.
  bool Dominates(uint32_t a, uint32_t b) const {
    return !tour.IsBefore(Entering(b), Entering(a)) && tour.IsBefore(Entering(b), Leaving(a));
  }

  // Those that a reachable block immediately dominates.
  template <typename Visit>
  void ForEachChild(uint32_t parent, Visit visit) const {
    for (uint32_t stop = tour.next(Entering(parent)); stop != Leaving(parent);
         stop = tour.next(Leaving(NodeAt(stop)))) {
      visit(NodeAt(stop));
    }
  }

  // Empty until analysed.
  std::vector<Row> rows;
  // A walk around the dominator tree.
  OrderedList tour;
};

FlowGraph AnalyseFlow(Function function);
void FindConstructs(Function function, FlowGraph& graph);

// A block that was added or removed, or that is at either end of an edge or a merge declaration
// that was. It is named as it was then.
struct TouchedBlock {
  uint32_t function;
  uint32_t number;
  uint32_t index;
};

// Brings the graph up to date, at a cost that depends on how far apart the touched blocks lie, and
// not on the size of the function. If it gives false, the function must be analysed afresh.
bool RepairFlow(Function function, absl::Span<const TouchedBlock> touched, FlowGraph& graph);

}  // namespace morph

#endif  // CORE_ANALYSIS_FLOW_GRAPH_H_
