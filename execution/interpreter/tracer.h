// Watches each instruction of a run, to learn where doubts come from and what values there are. It
// is slow, so a run has one only when it is asked for.

#ifndef EXECUTION_INTERPRETER_TRACER_H_
#define EXECUTION_INTERPRETER_TRACER_H_

#include <cstdint>
#include <map>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/origins.h"

namespace morph::interpreter {

class Tracer {
 public:
  using Values = std::map<uint32_t, std::vector<uint64_t>>;

  // Sets the machine's cause: the origin of a doubtful operand, or else the instruction.
  void Before(const Instruction& op, const Invocation& self);
  // Gives an origin to each doubtful cell of the result.
  void After(const Instruction& op, const Invocation& self);

  Origins& origins() { return origins_; }
  bool has_seen_undefined_operand() const { return has_seen_undefined_operand_; }
  Values TakeValues() { return std::move(values_); }

 private:
  void Record(Inst value, const Invocation& self);

  Origins origins_;
  absl::flat_hash_set<const Instruction*> seen_;
  Values values_;
  bool has_seen_undefined_operand_ = false;
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_TRACER_H_
