#ifndef CORE_IO_STATUS_MACROS_H_
#define CORE_IO_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"

#define MORPH_RETURN_IF_ERROR(expression)                     \
  do {                                                        \
    if (absl::Status failure = (expression); !failure.ok()) { \
      return failure;                                         \
    }                                                         \
  } while (false)

// MORPH_ASSIGN_OR_RETURN(const T name, expression), for an absl::StatusOr<T>.
#define MORPH_ASSIGN_OR_RETURN(target, expression) \
  MORPH_ASSIGN_THROUGH(MORPH_JOIN(result_of_line_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are declarations.
#define MORPH_ASSIGN_THROUGH(result, target, expression) \
  auto result = (expression);                            \
  if (!result.ok()) return result.status();              \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define MORPH_JOIN(a, b) MORPH_JOIN_EXPANDED(a, b)
#define MORPH_JOIN_EXPANDED(a, b) a##b

#endif  // CORE_IO_STATUS_MACROS_H_
