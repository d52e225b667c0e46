// The bounds on one run's time and memory.

#ifndef EXECUTION_INTERPRETER_BUDGET_H_
#define EXECUTION_INTERPRETER_BUDGET_H_

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/halt.h"

namespace morph::interpreter {

class Budget {
 public:
  Budget(uint64_t max_steps, uint64_t max_memory)
      : max_steps_(max_steps), steps_allowed_(max_steps), max_memory_(max_memory) {}

  uint64_t steps() const { return steps_; }
  uint64_t invocations() const { return invocations_; }

  void CountInvocation() { ++invocations_; }

  void Step(uint64_t count = 1) {
    steps_ += count;
    if (steps_ > steps_allowed_) [[unlikely]] {
      RunOut();
    }
  }

  void TakeBackStep() { --steps_; }

  // Pays for work on many cells or pixels, which would otherwise make a step take unbounded time.
  void Work(uint64_t items) {
    const uint64_t cost = items / kItemsPerStep;
    if (cost > steps_allowed_ - steps_) RunOut();
    steps_allowed_ -= cost;
  }

  void Allocate(uint64_t bytes) {
    memory_ += bytes;
    if (memory_ > max_memory_) {
      Unsupported(absl::StrCat("room for a run of more than ", max_memory_, " bytes"));
    }
  }

 private:
  static constexpr uint64_t kItemsPerStep = 16;

  [[noreturn, gnu::noinline]] void RunOut() const {
    throw Halt{Outcome::Kind::kOutOfSteps,
               absl::StrCat("the budget of ", max_steps_, " steps ran out")};
  }

  uint64_t max_steps_;
  uint64_t steps_allowed_;
  uint64_t steps_ = 0;
  uint64_t invocations_ = 0;
  uint64_t max_memory_;
  uint64_t memory_ = 0;
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_BUDGET_H_
