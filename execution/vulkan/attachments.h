// The attachments of a draw, and what its pipeline does with depths.

#ifndef EXECUTION_VULKAN_ATTACHMENTS_H_
#define EXECUTION_VULKAN_ATTACHMENTS_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "execution/vulkan/job.h"
#include "vulkan/vulkan_core.h"

namespace morph::vulkan {

struct Attachments {
  explicit Attachments(const Job& job);

  // In the order of the render pass: those of colour, then that of depth, then the inputs.
  std::vector<uint32_t> resources;
  VkAttachmentReference depth = {VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};
  // By InputAttachmentIndex, with unused ones in the gaps.
  std::vector<VkAttachmentReference> inputs;
};

// Whether the device takes the draw's input attachments and depth state. The error is
// Unimplemented.
absl::Status CheckAttachments(const Job& job);

VkPipelineDepthStencilStateCreateInfo DepthTestOf(const DepthState& depth);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_ATTACHMENTS_H_
