// The reference interpreter. Besides one correct result, it says how far a conformant driver may
// depart from that result. See docs/interpreter.md.

#ifndef EXECUTION_INTERPRETER_INTERPRETER_H_
#define EXECUTION_INTERPRETER_INTERPRETER_H_

#include <cstdint>

#include "core/semantics/freedoms.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph {

struct InterpreterOptions {
  // Instructions, over all invocations. One that moves a large composite counts as several.
  uint64_t max_steps = 100'000'000;
  // Bytes, for registers, variables and what is tracked about resources.
  uint64_t max_memory = uint64_t{1} << 30;
  // The size whose results are given: a power of two from 4 to 128. If the target has no such size,
  // the nearest that it has.
  uint32_t subgroup_size = 32;
  // Those of the target that the outcome is to judge.
  Freedoms freedoms = {};
  // For a compiler's output, which must not be blamed on suspicion: dividing by `undef | 1` gives
  // poison, and is not taken for undefined behaviour.
  bool trusts_guards = false;
  // These fill in Output::causes and Outcome::values. Either makes a run several times as slow.
  bool explains = false;
  bool record_values = false;
  // This fills in Outcome::block_counts.
  bool counts_blocks = false;
};

// Deterministic, and keeps nothing between runs.
class Interpreter : public Executor {
 public:
  using Options = InterpreterOptions;

  Interpreter() = default;
  explicit Interpreter(const Options& options) : options_(options) {}

  Outcome Run(const TestCase& test_case) override;

 private:
  Options options_;
};

}  // namespace morph

#endif  // EXECUTION_INTERPRETER_INTERPRETER_H_
