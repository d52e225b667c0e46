// Where the manifests of the built-in drivers are.

#ifndef EXECUTION_VULKAN_MANIFESTS_H_
#define EXECUTION_VULKAN_MANIFESTS_H_

#include <filesystem>

#include "absl/status/statusor.h"

namespace morph::vulkan {

// The build environment has one there, and the archive has none.
std::filesystem::path LavapipeBesideTheLoader();

// The error says what to install.
absl::StatusOr<std::filesystem::path> FindSwiftShader(const std::filesystem::path& root = "/");

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_MANIFESTS_H_
