// For which operands an operation is defined, and what comes of the others.

#ifndef CORE_SEMANTICS_DOMAIN_H_
#define CORE_SEMANTICS_DOMAIN_H_

#include <cstdint>

#include "core/ir/module.h"
#include "core/semantics/cell.h"
#include "core/semantics/computation.h"

namespace morph {

// What every scalar of an integer operand must be, read as unsigned.
struct OperandRange {
  uint32_t position;
  uint64_t most;
  bool excludes_zero = false;
};

namespace semantics {

enum class Outside : uint8_t {
  // An infinity or a NaN, which a compiler may assume that it never sees.
  kNotFinite,
  kPoison,
  kUndefinedBehaviour,
};

struct Domain {
  // Gives a bool that says whether component `i` of the operands is inside. It has no doubts if
  // that holds whatever the doubtful operands are.
  using Test = Cell (*)(const Computation&, const Cell* cells, uint32_t i);
  // Ranges that are inside it, for the result's width and the first operand's length. A guard of
  // masks can put any value in them.
  using Ranges = SmallVector<OperandRange> (*)(uint32_t width, uint32_t lanes);

  bool Restricts(uint32_t operand) const { return operand < 8 && (operands >> operand & 1); }

  // Bit N is set if it restricts operand N. With none, the operation is total.
  uint8_t operands = 0;
  Outside outside = Outside::kPoison;
  // Null if there is no telling before the result is computed.
  Test test = nullptr;
  // What leaving it is called.
  const char* violation = "";
  Ranges safe_ranges = nullptr;
  // The test is of whole operands, and ignores `i`.
  bool is_whole = false;
};

// Whether the operands are inside, whatever those that are undefined or fragile hold.
bool IsCertainlyInside(const Domain& domain, const Computation& op, const Cell* cells);

struct Enforcement {
  bool is_undefined_behaviour = false;
  // That is only for fear of what was computed from an undefined value, which may have kept it
  // inside.
  bool may_be_guarded = true;
  // Whether a driver's operands may be on the other side of the domain's edge.
  bool is_fragile = false;
};

// After evaluation, gives the result the doubts that the domain brings: poison, where it is left.
Enforcement Enforce(const Domain& domain, const Computation& op, Cell* cells);

}  // namespace semantics
}  // namespace morph

#endif  // CORE_SEMANTICS_DOMAIN_H_
