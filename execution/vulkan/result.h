#ifndef EXECUTION_VULKAN_RESULT_H_
#define EXECUTION_VULKAN_RESULT_H_

#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "vulkan/vulkan_core.h"

// Calls a Vulkan function, and returns its failure as a status.
#define MORPH_VK_CALL(function, ...) \
  MORPH_RETURN_IF_ERROR(::morph::vulkan::StatusOf(function(__VA_ARGS__), #function))

namespace morph::vulkan {

// Aborted for a lost device, Unimplemented for what the device has no room for, and otherwise
// Internal.
inline absl::Status StatusOf(VkResult result, std::string_view function) {
  switch (result) {
    case VK_SUCCESS:
      return absl::OkStatus();
    case VK_ERROR_DEVICE_LOST:
      return absl::AbortedError(absl::StrCat("the device was lost in ", function));
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      // Some drivers report a compilation that failed so.
      if (function.ends_with("Pipelines") || function.ends_with("ShaderModule")) break;
      return absl::UnimplementedError(absl::StrCat("more memory than ", function, " can find"));
    default:
      break;
  }
  return absl::InternalError(absl::StrCat(function, " failed with VkResult ", result));
}

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_RESULT_H_
