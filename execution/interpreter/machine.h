// The state of one run of a case: its memory, and each shader's view of that memory.

#ifndef EXECUTION_INTERPRETER_MACHINE_H_
#define EXECUTION_INTERPRETER_MACHINE_H_

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "core/semantics/freedoms.h"
#include "execution/interpreter/budget.h"
#include "execution/interpreter/fragile_region.h"
#include "execution/interpreter/memory.h"
#include "execution/interpreter/ordering.h"
#include "execution/interpreter/program.h"
#include "execution/interpreter/tickets.h"
#include "execution/interpreter/tracer.h"
#include "execution/interpreter/uniformity.h"
#include "execution/test_case.h"

namespace morph::interpreter {

class Instance;

// What a run learns only after it has mattered. The case is then run again.
struct LateKnowledge {
  size_t size() const { return contention.size() + divergent.size(); }

  Contention contention;
  Uniformity::Divergent divergent;
};

// What outlasts one run of a case.
struct RunState {
  Freedoms freedoms;
  // See InterpreterOptions.
  bool trusts_guards = false;
  // Null unless the runs are traced.
  Tracer* tracer = nullptr;
  // See lockstep.h.
  bool allows_lockstep = false;
  // Null unless the results of atomics are taken as tickets, and so as certain.
  Tickets* tickets = nullptr;
  // See Outcome.
  bool took_fragile_branch = false;
  bool has_killed = false;
  bool has_demoted = false;
  // By label, if the program counts them.
  absl::flat_hash_map<Id, uint64_t> block_counts = {};
};

class Machine {
 public:
  Machine(const TestCase& test_case, absl::Span<const Program> programs, Budget& budget,
          RunState& state, LateKnowledge& knowledge);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  const TestCase& test_case() const { return test_case_; }
  Budget& budget() { return budget_; }
  RunState& state() { return state_; }
  Ordering& ordering() { return ordering_; }
  Uniformity& uniformity() { return uniformity_; }
  Memory& resource(uint32_t index) { return memories_[index]; }
  Memory& push_constants() { return memories_[test_case_.resources.size()]; }
  Memory& AddWorkgroupMemory(std::string name, uint32_t size, uint32_t grain);

  std::vector<Output> Finish() &&;

 private:
  const TestCase& test_case_;
  Budget& budget_;
  RunState& state_;
  Ordering ordering_;
  Uniformity uniformity_;
  std::deque<Memory> memories_;
};

// What a variable outside the registers is bound to, if anything.
struct Binding {
  Memory* memory = nullptr;
  uint32_t offset = 0;
  uint32_t size = 0;
  const Descriptor* descriptor = nullptr;
  const Resource* resource = nullptr;
};

// A program, bound to a machine.
class Stage {
 public:
  Stage(const Program& program, Machine& machine);

  const Program& program() const { return program_; }
  Machine& machine() const { return machine_; }
  const Binding& binding(uint32_t variable) const { return bindings_[variable]; }
  FragileRegions& fragile_regions() { return fragile_regions_; }

  // The one that is running, if this is a lone stage.
  Instance* instance() const { return instance_; }
  void set_instance(Instance* instance) { instance_ = instance; }

  void StartWorkgroup();

 private:
  void BindWorkgroupVariables();
  void BindDescriptor(const Descriptor& descriptor, Binding& binding);

  const Program& program_;
  Machine& machine_;
  std::vector<Binding> bindings_;
  std::vector<uint32_t> workgroup_variables_;
  // Null unless they are blocks.
  Memory* workgroup_blocks_ = nullptr;
  FragileRegions fragile_regions_;
  Instance* instance_ = nullptr;
};

// Such as `%12 "weights" (set 0, binding 3)`.
std::string DescribeVariable(const Program& program, uint32_t variable);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_MACHINE_H_
