#ifndef CORE_IO_MODULE_FILE_H_
#define CORE_IO_MODULE_FILE_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace morph {

bool StartsWithMagicNumber(std::string_view bytes);

// Whether a file in a folder is meant as a module: it is binary SPIR-V, or *.spv or *.spvasm.
bool IsModuleFile(const std::filesystem::path& path);

// A binary of either byte order if it starts with the magic number, and otherwise assembly text,
// whatever its name. The module is not validated.
absl::StatusOr<std::vector<uint32_t>> ReadModuleFile(const std::filesystem::path& path);
// The same without the limits of module_limits.h, which a variant may have outgrown.
absl::StatusOr<std::vector<uint32_t>> ReadOwnModuleFile(const std::filesystem::path& path);

// From a binary of either byte order.
absl::StatusOr<std::vector<uint32_t>> ModuleWords(std::string_view bytes);
std::string ModuleBytes(absl::Span<const uint32_t> words);

}  // namespace morph

#endif  // CORE_IO_MODULE_FILE_H_
