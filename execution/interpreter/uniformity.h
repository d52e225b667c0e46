// What Vulkan wants to be the same in all the invocations of a workgroup, a draw or a primitive.

#ifndef EXECUTION_INTERPRETER_UNIFORMITY_H_
#define EXECUTION_INTERPRETER_UNIFORMITY_H_

#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "execution/interpreter/invocation.h"

namespace morph::interpreter {

// The calls and loop iterations that an invocation is in, outermost first, and then its
// instruction. Equal progress means the same dynamic instance of that instruction.
using Progress = absl::InlinedVector<uint64_t, 12>;

Progress ProgressOf(const Invocation& invocation, const Instruction& op);

class Uniformity {
 public:
  // The derivatives that some primitive runs in only some of its quads. That shows only afterwards,
  // so the case is run again with this knowledge.
  using Divergent = absl::flat_hash_set<const Instruction*>;

  explicit Uniformity(Divergent& divergent) : divergent_(divergent) {}

  // Whether the others of the group that ran this instance of the instruction had that value too.
  bool Agrees(const Instruction& op, const Invocation& self, uint32_t group, uint64_t value);
  void StartWorkgroup() { values_.clear(); }

  void StartQuad() { ++quads_; }
  // Counts a derivative that the quad runs, and says whether it is known to be divergent.
  bool IsDivergent(const Instruction& op, const Invocation& lane);
  void EndPrimitive();

 private:
  absl::flat_hash_map<Progress, uint64_t> values_;
  // What the budget has been charged for.
  size_t most_values_ = 0;
  Divergent& divergent_;
  uint32_t quads_ = 0;
  absl::flat_hash_map<Progress, std::pair<const Instruction*, uint32_t>> quads_by_instance_;
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_UNIFORMITY_H_
