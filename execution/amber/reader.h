#ifndef EXECUTION_AMBER_READER_H_
#define EXECUTION_AMBER_READER_H_

#include <filesystem>
#include <string_view>

#include "absl/status/statusor.h"
#include "execution/amber/script.h"

namespace morph::amber {

// Whether the file is an AmberScript or a VkScript, by its name or its first lines.
bool IsScript(const std::filesystem::path& path, std::string_view bytes);

// `bytes` are the contents of `path`, which is a VkScript if it opens with a [section]. An error
// starts with "PATH:LINE: ", and is Unimplemented if the script uses what is not supported.
absl::StatusOr<Script> ParseScript(const std::filesystem::path& path, std::string_view bytes);

absl::StatusOr<Script> ReadScript(const std::filesystem::path& path);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_READER_H_
