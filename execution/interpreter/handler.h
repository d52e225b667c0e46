// What runs an instruction: for one invocation and, if their order cannot matter, for many.

#ifndef EXECUTION_INTERPRETER_HANDLER_H_
#define EXECUTION_INTERPRETER_HANDLER_H_

#include <cstddef>

#include "absl/types/span.h"
#include "execution/interpreter/cell.h"

namespace morph::interpreter {

struct Instruction;
struct Invocation;

// Invocations that are at the same instruction, and their registers in the same order.
struct Wave {
  static constexpr size_t kMostLanes = 32;

  absl::Span<Invocation* const> lanes;
  absl::Span<Cell* const> registers;
};

struct Handler {
  using ForOne = void(const Instruction&, Invocation&);
  using ForWave = void(const Instruction&, const Wave&);

  // A plain function converts, and runs for one invocation after another.
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Handler(std::nullptr_t = nullptr) {}
  constexpr Handler(ForOne* for_one, ForWave* for_wave = nullptr, bool jumps = false)
      : for_one(for_one), for_wave(for_wave), jumps(jumps) {}
  // NOLINTEND(google-explicit-constructor)

  void operator()(const Instruction& op, Invocation& self) const { for_one(op, self); }
  bool operator==(const Handler& other) const { return for_one == other.for_one; }

  ForOne* for_one = nullptr;
  // See lockstep.h.
  ForWave* for_wave = nullptr;
  // Whether it sets Invocation::next.
  bool jumps = false;
};

// The compiler makes a copy of the loop for the common form of the instruction, such as a scalar's,
// and can drop the inner loops from that copy.
template <Handler::ForOne* Run, bool (*IsCommon)(const Instruction&) = nullptr>
[[gnu::flatten]] void ForEachLane(const Instruction& __restrict op, const Wave& wave) {
  if constexpr (IsCommon != nullptr) {
    if (IsCommon(op)) {
      for (Invocation* lane : wave.lanes) Run(op, *lane);
      return;
    }
  }
  for (Invocation* lane : wave.lanes) Run(op, *lane);
}

// For a function that touches only its own invocation, and memory through plain loads and stores.
template <Handler::ForOne* Run, bool (*IsCommon)(const Instruction&) = nullptr>
inline constexpr Handler kInLockstep = {Run, ForEachLane<Run, IsCommon>};

// The same, for one that sets Invocation::next.
template <Handler::ForOne* Run>
inline constexpr Handler kJumpInLockstep = {Run, ForEachLane<Run>, true};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_HANDLER_H_
