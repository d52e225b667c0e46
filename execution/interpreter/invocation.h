// One invocation of a shader, and the groups in which invocations run an instruction together.

#ifndef EXECUTION_INTERPRETER_INVOCATION_H_
#define EXECUTION_INTERPRETER_INVOCATION_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "execution/interpreter/budget.h"
#include "execution/interpreter/cell.h"
#include "execution/interpreter/ordering.h"
#include "execution/interpreter/program.h"

namespace morph::interpreter {

class Stage;
struct FragileRegion;

struct Invocation {
  static Invocation Of(Stage& stage);

  // Goes back to the start of the entry point. The caller then sets the inputs.
  void Restart(const Agent& new_agent);
  // Runs until it ends or waits for others.
  void Run();

  Cell* operator[](const Value& value) const { return cells + value.slot; }

  void Copy(uint32_t to, uint32_t from, uint32_t count) const {
    Cell* const target = cells + to;
    const Cell* const source = cells + from;
    if (count == 1) {
      *target = *source;
      return;
    }
    for (uint32_t i = 0; i < count; ++i) target[i] = source[i];
    PayFor(count);
  }
  void Fill(const Value& value, const Cell& cell) const {
    std::fill_n((*this)[value], value.count, cell);
    PayFor(value.count);
  }
  void AddDoubts(const Value& value, Doubts doubts) const;
  void Initialize(const Variable& variable) const {
    if (variable.initializer != 0) return Copy(variable.slot, variable.initializer, variable.cells);
    Fill({variable.slot, variable.cells}, kPoisonCell);
  }
  void PayFor(uint32_t moved_cells) const {
    if (moved_cells > 4) budget->Work(moved_cells);
  }

  // Such as `at OpStore %7 %12 in block %5 of %4 "main", in vertex 2`.
  std::string Place(const Instruction& op) const;

  Cell* cells = nullptr;
  // Null once it has ended, and while it waits.
  const Instruction* next = nullptr;
  const Instruction* waiting_at = nullptr;
  const Program* program = nullptr;
  Budget* budget = nullptr;
  Stage* stage = nullptr;
  // The calls that it is in, outermost first.
  std::vector<const Instruction*> calls;
  Agent agent;
  // A bit for each MemoryClass that it has fenced since its last barrier.
  uint32_t fences = 0;
  // The same for each that it has written since it last fenced it.
  uint32_t unfenced = 0;
  // Whether its atomics publish its earlier writes, whatever their own semantics.
  bool has_fenced = false;
  // Set while a driver might be on the other side of a branch.
  const FragileRegion* fragile_region = nullptr;
  Origin fragile_origin = 0;
  // A hash of the branches that it has taken and not yet left by their merge blocks.
  uint64_t path = 0;
  // Whether a driver might have discarded it, or not, or not have run it.
  bool is_fragile = false;
  // It runs only for its neighbours' derivatives, or has been discarded. It writes nothing.
  bool is_helper = false;
  // Of a fragment.
  std::array<uint32_t, 2> pixel = {};
  std::vector<Cell> registers;
};

[[gnu::always_inline]] inline void Apply(Range moves, absl::Span<Invocation* const> lanes) {
  for (const Move move : moves.In(lanes[0]->program->moves)) {
    for (const Invocation* lane : lanes) lane->Copy(move.to, move.from, move.count);
  }
}

// A workgroup, a subgroup or a quad.
struct Group {
  // By index in the group. Null for one that is not at this instruction.
  absl::Span<Invocation* const> lanes;
  // Whether every driver has just these invocations together here.
  bool is_converged;
  // kFragile if a driver might have other invocations here.
  Doubts doubts;
};

// Makes the instruction wait for the others of its scope, and then run once for all of them.
Handler RunTogether(Instruction& op, Scope scope, GroupHandler handler);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_INVOCATION_H_
