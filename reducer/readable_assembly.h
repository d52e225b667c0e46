#ifndef REDUCER_READABLE_ASSEMBLY_H_
#define REDUCER_READABLE_ASSEMBLY_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace morph {

// Assembly in which each id is named for what it is, as in %uint_1, %main, %merge and %sdiv,
// without adding an OpName. An assembler numbers names as they first appear, and so does the
// reducer unless the fault needs other numbers, so the text of a reduced module assembles to the
// same ids.
absl::StatusOr<std::string> ReadableAssembly(absl::Span<const uint32_t> words);

}  // namespace morph

#endif  // REDUCER_READABLE_ASSEMBLY_H_
