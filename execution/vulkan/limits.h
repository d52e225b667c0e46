// What the checks of a device's limits share.

#ifndef EXECUTION_VULKAN_LIMITS_H_
#define EXECUTION_VULKAN_LIMITS_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "execution/shader_interface.h"
#include "execution/vulkan/job.h"

// Returns unless the amount is within the member of `limits`.
#define MORPH_REQUIRE_WITHIN(amount, limit) \
  MORPH_RETURN_IF_ERROR(CheckAmount(amount, limits.limit, #limit))

namespace morph::vulkan {

// Vulkan sets no limit, but drivers keep an array that the binding indexes.
inline constexpr uint32_t kMaxBinding = 65535;

template <typename... Parts>
absl::Status Lacks(const Parts&... parts) {
  return absl::UnimplementedError(absl::StrCat("the device lacks ", parts...));
}

absl::Status CheckAmount(uint64_t amount, uint64_t limit, std::string_view name);

// The most that a driver may take for a variable of that type, and for all the Workgroup ones.
uint64_t BytesOfVariable(Type type);
uint64_t WorkgroupBytes(const ShaderInterface& interface);

// What each stage of a bare pipeline has in and out, and the descriptors that it declares.
absl::Status CheckBarePipeline(const Job& job);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_LIMITS_H_
