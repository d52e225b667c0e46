#ifndef PASSES_OPERATIONS_TABLE_H_
#define PASSES_OPERATIONS_TABLE_H_

#include "absl/types/span.h"
#include "passes/operations/operation.h"

namespace morph {

// Those that the injector draws from. Adding an operation is one row.
absl::Span<const Operation> OperationTable();

}  // namespace morph

#endif  // PASSES_OPERATIONS_TABLE_H_
