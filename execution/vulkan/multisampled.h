// Vulkan cannot copy between a buffer and a multisampled image, so a compute shader does that. It
// sees the texels as unsigned words, and so keeps every bit.

#ifndef EXECUTION_VULKAN_MULTISAMPLED_H_
#define EXECUTION_VULKAN_MULTISAMPLED_H_

#include "absl/status/status.h"
#include "execution/vulkan/job.h"
#include "execution/vulkan/resources.h"
#include "vulkan/vulkan_core.h"

namespace morph::vulkan {

// Whether the device can run that shader on the image. The error is Unimplemented.
absl::Status CheckMultisampled(const Job& job, const Resource& image);

enum class Towards { kImage, kBuffer };

// It leaves its own pipeline and descriptors bound. If the driver refuses the shader, the error is
// Unimplemented, since the shader under test is not to blame.
absl::Status RecordSampleCopy(VkCommandBuffer commands, Job& job, const Resource& image,
                              const DeviceResource& resource, Towards towards);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_MULTISAMPLED_H_
