// Which accesses to memory happen before which.
//
// Workgroups run one after another, and a clock ticks at each barrier. An access happens before a
// later one by another invocation only if a barrier that both took part in lies between them.

#ifndef EXECUTION_INTERPRETER_ORDERING_H_
#define EXECUTION_INTERPRETER_ORDERING_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "execution/interpreter/cell.h"

namespace morph::interpreter {

// A barrier orders each of these, or not, as its semantics say.
enum MemoryClass : uint8_t { kWorkgroupMemory, kBufferMemory, kImageMemory, kMemoryClasses };

// The invocations with which an atomic is atomic, widest first.
enum class Reach : uint8_t { kDevice, kWorkgroup, kSubgroup, kInvocation };

// An invocation, as memory sees it. Outside compute shaders it is a workgroup by itself.
struct Agent {
  // For an access that is private in the Vulkan memory model, which no barrier orders.
  Agent Private() const {
    return {id, first_of_workgroup, first_of_subgroup, last_of_subgroup, ~uint32_t{0}};
  }

  // From 1. Those of a workgroup, and of a subgroup, are consecutive.
  uint32_t id = 0;
  uint32_t first_of_workgroup = 0;
  uint32_t first_of_subgroup = 0;
  uint32_t last_of_subgroup = 0;
  uint32_t now = 0;
  // The time of the last barrier for each class.
  std::array<uint32_t, kMemoryClasses> workgroup_barrier = {};
  std::array<uint32_t, kMemoryClasses> subgroup_barrier = {};
};

// Accesses of one kind to one place, summed up as a range of agents and the latest time.
class Accesses {
 public:
  bool HappenBefore(const Agent& agent, MemoryClass kind) const {
    if (lowest_ == 0 || AreOnlyBy(agent)) return true;
    if (IncludeOtherWorkgroups(agent)) return false;
    return time_ < agent.workgroup_barrier[kind] ||
           (time_ < agent.subgroup_barrier[kind] && AreWithin(Reach::kSubgroup, agent));
  }
  bool AreWithin(Reach reach, const Agent& agent) const {
    switch (reach) {
      case Reach::kDevice:
        return true;
      case Reach::kWorkgroup:
        return !IncludeOtherWorkgroups(agent);
      case Reach::kSubgroup:
        return lowest_ >= agent.first_of_subgroup && highest_ <= agent.last_of_subgroup;
      case Reach::kInvocation:
        return AreOnlyBy(agent);
    }
  }
  bool AreOnlyBy(const Agent& agent) const { return lowest_ == agent.id && highest_ == agent.id; }
  bool IncludeOtherWorkgroups(const Agent& agent) const {
    return lowest_ < agent.first_of_workgroup;
  }
  uint32_t OtherThan(const Agent& agent) const { return lowest_ != agent.id ? lowest_ : highest_; }
  uint32_t time() const { return time_; }

  void Add(const Agent& agent, MemoryClass kind) {
    const bool supersedes = HappenBefore(agent, kind);
    lowest_ = supersedes ? agent.id : std::min(lowest_, agent.id);
    highest_ = supersedes ? agent.id : std::max(highest_, agent.id);
    time_ = std::max(time_, agent.now);
  }

 private:
  uint32_t lowest_ = 0;
  uint32_t highest_ = 0;
  uint32_t time_ = 0;
};

// Where an atomic's result turned out to depend on an invocation that we ran later: a memory, an
// offset and the time of the last barrier. The case is run again with this knowledge.
using Contention = absl::flat_hash_set<std::tuple<uint32_t, uint32_t, uint32_t>>;
// Stands for every offset, or every time.
inline constexpr uint32_t kEverywhere = ~uint32_t{0};

// Thrown where it would show that invocations have run in lockstep. See lockstep.h.
struct OrderMatters {};

// What all the memories of a run share.
struct Ordering {
  void RequireOneAfterAnother() const {
    if (is_in_lockstep) throw OrderMatters();
  }

  Contention& contention;
  uint32_t clock = 0;
  // Whether an atomic has published earlier writes, and whether the current workgroup may have
  // seen one that did. A conflict is then put down to the order of invocations, not to a race.
  bool has_released = false;
  bool may_have_acquired = false;
  // Whether the order of atomics has made anything fragile.
  bool has_ordered_atomics = false;
  // See Outcome::has_equal_writes.
  bool has_equal_writes = false;
  bool is_in_lockstep = false;
  // In a traced run, the origin of whatever the current instruction makes fragile.
  Origin cause = 0;
  std::function<std::string(uint32_t agent)> name_of;
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_ORDERING_H_
