// The operations that known chains draw from, grouped by their types. What they compute is in
// core/semantics.

#ifndef PASSES_OPERATIONS_KNOWN_OPERATIONS_H_
#define PASSES_OPERATIONS_KNOWN_OPERATIONS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "core/semantics/opcode.h"
#include "passes/services.h"

namespace morph {

struct OperationGroup {
  uint32_t weight;
  // Whether T may be this scalar or vector type.
  bool (*takes)(Type);
  // A letter for each: T itself, one of its scalars (s), its bools (b), a shift count (n), a bit
  // field's offset or length (f), or a lane (i).
  std::string_view operands;
  // The result's type, or null.
  Type (*gives)(PassRun&, Type);
  std::vector<semantics::Opcode> opcodes;
};

absl::Span<const OperationGroup> OperationGroups();

// Those that undo the operation, or nearly, when they take its result and its other operands.
SmallVector<semantics::Opcode> InversesOf(semantics::Opcode opcode);

}  // namespace morph

#endif  // PASSES_OPERATIONS_KNOWN_OPERATIONS_H_
