// Inputs for the conformance tools, the benchmark and the property tests.

#ifndef TESTING_LOAD_H_
#define TESTING_LOAD_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/context.h"

namespace morph {

// A valid module, with those facts from beside it that fit. By default the environment is inferred.
absl::StatusOr<Context> LoadContext(const std::filesystem::path& path,
                                    std::optional<spv_target_env> env = std::nullopt);

// What --donors names, or without it the bundled examples. Warnings go to stderr.
absl::StatusOr<std::vector<Module>> LoadDonors(const std::optional<std::string>& source = {});

// In order of name. Empty if the folder cannot be read.
std::vector<std::filesystem::path> ListFolder(const std::filesystem::path& folder);

// The rows of a tab-separated file, without its header.
absl::StatusOr<std::vector<std::vector<std::string>>> ReadTable(const std::filesystem::path& path);

}  // namespace morph

#endif  // TESTING_LOAD_H_
