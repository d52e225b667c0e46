// One instruction's operands and result, as places in an array of cells.

#ifndef CORE_SEMANTICS_COMPUTATION_H_
#define CORE_SEMANTICS_COMPUTATION_H_

#include <array>
#include <cstdint>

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
using Evaluator = void (*)(const Computation&, Cell* cells);

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_COMPUTATION_H_
