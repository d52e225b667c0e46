// Evaluates one operation outside any run, for a check that knows some or all of its operands.

#ifndef CORE_SEMANTICS_EVALUATE_H_
#define CORE_SEMANTICS_EVALUATE_H_

#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "core/ir/module.h"
#include "core/semantics/float_controls.h"
#include "core/semantics/table.h"

namespace morph::semantics {

struct Argument {
  Type type;
  // Its scalars in order, or none if it is not known.
  SmallVector<uint64_t> bits = {};
  // In place of `bits`, what an earlier evaluation gave. A driver may regroup float operations that
  // feed each other, which bits alone do not show.
  SmallVector<Cell> cells = {};
};

// Where an operation runs. By default, in any entry point and on any target.
struct Setting {
  FloatControls floats = {};
  Freedoms freedoms = {};
};

// The types must be right for the opcode, or there may be no result.
class Evaluation {
 public:
  // `decorated` is the instruction, or null if there is none yet.
  Evaluation(const Row& row, Type result, absl::Span<const Argument> arguments, Inst decorated,
             const Setting& setting = {});

  // Gives an argument another value, which may have doubts.
  void Set(uint32_t argument, absl::Span<const Cell> cells);

  // Whatever the arguments that are not known.
  bool IsInside(const Domain& domain) const;

  // The result's cells, with their doubts and errors. Nothing if it may be undefined behaviour.
  std::optional<SmallVector<Cell>> Run() const;
  // The result's bits, if every driver must have just those.
  std::optional<SmallVector<uint64_t>> Exactly() const;

 private:
  using Cells = absl::InlinedVector<Cell, 16>;

  Value Place(Type type);

  const Row& row_;
  Inst decorated_;
  Computation op_;
  SmallVector<Domain> domains_;
  Cells cells_;
  // Whether it has types that the evaluators take.
  bool is_supported_ = true;
};

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_EVALUATE_H_
