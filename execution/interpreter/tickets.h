// Atomics that hand out the same results in any order, only to other invocations.
//
// If all the invocations that contend for a place do the same to it, once, then together they get
// the same results whatever their order: each draws a ticket. Running the case once for each
// invocation that may go first then shows which outputs depend on who drew which.

#ifndef EXECUTION_INTERPRETER_TICKETS_H_
#define EXECUTION_INTERPRETER_TICKETS_H_

#include <cstdint>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "execution/interpreter/halt.h"

namespace morph::interpreter {

class Tickets {
 public:
  // A memory, an offset and, in Workgroup memory, the time of the last barrier.
  using Place = std::tuple<uint32_t, uint32_t, uint32_t>;
  // An opcode, an operand and a comparator.
  using Action = std::tuple<uint32_t, uint64_t, uint64_t>;

  // Says whether all atomics on that place so far are alike. `draws` says that the result is used,
  // and contended for. It halts the run if such results are not tickets.
  bool Note(const Place& place, const Action& action, uint32_t agent, bool draws) {
    Site& site = sites_.try_emplace(place, Site{action}).first->second;
    site.is_mixed |= site.action != action || !site.agents.insert(agent).second;
    site.is_drawn_from |= draws;
    spans_workgroups_ |= draws && std::get<2>(place) == 0;
    if ((site.is_mixed && site.is_drawn_from) || (draws && !holders_.insert(agent).second)) {
      Unsupported("a way to try every order of these atomics");
    }
    return !site.is_mixed;
  }

  bool spans_workgroups() const { return spans_workgroups_; }

 private:
  struct Site {
    Action action;
    absl::flat_hash_set<uint32_t> agents;
    bool is_mixed = false;
    bool is_drawn_from = false;
  };

  absl::flat_hash_map<Place, Site> sites_;
  absl::flat_hash_set<uint32_t> holders_;
  bool spans_workgroups_ = false;
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_TICKETS_H_
