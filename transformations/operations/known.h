// Scalars and vectors that are the same in every run, on every driver: constants, their synonyms,
// and exact operations on those.

#ifndef TRANSFORMATIONS_OPERATIONS_KNOWN_H_
#define TRANSFORMATIONS_OPERATIONS_KNOWN_H_

#include <cstdint>
#include <optional>

#include "absl/types/span.h"
#include "core/plugin.h"
#include "core/semantics/cell.h"
#include "core/semantics/opcode.h"

namespace morph {

// `inst` must be well typed.
semantics::Opcode OpcodeOf(const Module& module, const NewInst& inst);

// Its floats are normal or zero. A zero may have either sign, so its bits are not known.
struct Known {
  // Nothing for a denormal, an infinity or a NaN.
  static std::optional<Known> OfBits(Type type, absl::Span<const uint64_t> bits);
  // Nothing if it is undefined or inexact. The types must be right for the opcode.
  static std::optional<Known> OfOperation(semantics::Opcode opcode, Type type,
                                          absl::Span<const Known> operands);
  // These look only a few dozen instructions back. `inst` must be well typed.
  static std::optional<Known> OfValue(const Context& context, Inst value);
  static std::optional<Known> OfResult(const Context& context, const NewInst& inst);

  SmallVector<uint64_t> bits() const;
  bool IsSplatOf(uint64_t lane) const;

  Type type;
  SmallVector<semantics::Cell> cells;
};

}  // namespace morph

#endif  // TRANSFORMATIONS_OPERATIONS_KNOWN_H_
