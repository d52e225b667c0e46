// Between binaries and assembly text.

#ifndef CORE_IR_ASSEMBLY_H_
#define CORE_IR_ASSEMBLY_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace morph {

// Numeric ids keep their numbers. The version is that of the text's `; Version:` comment if it has
// one, then `default_version`, then 1.6. An error gives the line and column.
absl::StatusOr<std::vector<uint32_t>> Assemble(std::string_view text,
                                               std::optional<uint32_t> default_version = {});

// With numeric ids and a `; Version:` comment, so that it assembles to the same instructions.
absl::StatusOr<std::string> Disassemble(absl::Span<const uint32_t> words);

}  // namespace morph

#endif  // CORE_IR_ASSEMBLY_H_
