// Builds chains of operations on known values. Each function gives null if it cannot, or if it is
// given null.

#ifndef PASSES_OPERATIONS_KNOWN_CHAIN_H_
#define PASSES_OPERATIONS_KNOWN_CHAIN_H_

#include "absl/types/span.h"
#include "core/semantics/opcode.h"
#include "passes/services.h"

namespace morph {

// Adds one operation before `point`, if its operands are known and its result is exact.
Inst ComputeKnown(PassRun& run, Inst point, semantics::Opcode opcode, Type type,
                  absl::Span<const Inst> operands);

// Adds 2 to 4 operations, starting from a scalar or a vector of that type, and gives the last.
Inst AddKnownChain(PassRun& run, Inst point, Type type);

}  // namespace morph

#endif  // PASSES_OPERATIONS_KNOWN_CHAIN_H_
