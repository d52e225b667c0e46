// One instruction's operands and result, as places in an array of cells.

#ifndef CORE_SEMANTICS_COMPUTATION_H_
#define CORE_SEMANTICS_COMPUTATION_H_

#include <array>
#include <cstdint>

#include "absl/types/span.h"
#include "core/semantics/cell.h"
#include "core/semantics/real.h"

namespace morph::semantics {

struct Value {
  uint32_t slot = 0;
  uint32_t count = 0;
  // Of its first scalar. A bool's is 1.
  uint8_t width = 0;
  // A matrix's rows.
  uint8_t rows = 0;
  bool is_float = false;
  // Of a struct's last scalar.
  uint8_t last_width = 0;
};

struct Computation {
  Value result;
  // An operand that is absent has no cells.
  std::array<Value, 4> in;
  FloatRules floats;
};

// Writes the result, which shares no cell with an operand. Any operands are safe, but outside the
// operation's domain the result means nothing.
struct Evaluator {
  using ForOne = void(const Computation&, Cell* cells);
  using ForMany = void(const Computation&, absl::Span<Cell* const> arrays);

  // NOLINTNEXTLINE(google-explicit-constructor): most rows of the table name a plain function.
  constexpr Evaluator(ForOne* for_one = nullptr, ForMany* for_many = nullptr)
      : for_one(for_one), for_many(for_many) {}

  void operator()(const Computation& op, Cell* cells) const { for_one(op, cells); }

  ForOne* for_one;
  // The same in each of several arrays. Null unless the call would cost as much as the work.
  ForMany* for_many;
};

template <Evaluator::ForOne* Evaluate>
[[gnu::flatten]] void InEachArray(const Computation& __restrict op,
                                  absl::Span<Cell* const> arrays) {
  // The compiler drops the loop over components from the first of these.
  if (op.result.count == 1) {
    for (Cell* cells : arrays) Evaluate(op, cells);
  } else {
    for (Cell* cells : arrays) Evaluate(op, cells);
  }
}

template <Evaluator::ForOne* Evaluate>
inline constexpr Evaluator kInlined = {Evaluate, InEachArray<Evaluate>};

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_COMPUTATION_H_
