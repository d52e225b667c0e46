#include "execution/vulkan/attachments.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "execution/image_check.h"

namespace morph::vulkan {

Attachments::Attachments(const Job& job) {
  const auto add = [&](uint32_t resource) -> uint32_t {
    const size_t position = std::ranges::find(resources, resource) - resources.begin();
    if (position == resources.size()) resources.push_back(resource);
    return position;
  };
  for (const Draw::ColorAttachment& attachment : job.draw->attachments) add(attachment.resource);
  if (job.draw->depth.attachment) depth.attachment = add(*job.draw->depth.attachment);
  for (const Job::UsedDescriptor& descriptor : job.descriptors) {
    const std::optional<uint32_t> index = InputAttachmentIndex(*descriptor.declaration, descriptor);
    if (!index) continue;
    inputs.resize(std::max<size_t>(inputs.size(), *index + 1),
                  {VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL});
    inputs[*index].attachment = add(descriptor.resource);
  }
}

absl::Status CheckAttachments(const Job& job) {
  const uint32_t most = job.physical.properties.limits.maxPerStageDescriptorInputAttachments;
  for (const Job::UsedDescriptor& descriptor : job.descriptors) {
    const std::optional<uint32_t> index = InputAttachmentIndex(*descriptor.declaration, descriptor);
    // A driver may report no limit at all, and we keep a reference for each index.
    constexpr uint32_t kMostIndices = 1024;
    if (index && *index >= std::min(most, kMostIndices)) {
      return absl::UnimplementedError(
          absl::StrCat("the device lacks input attachments at index ", *index));
    }
  }
  const DepthState& depth = job.draw->depth;
  if (depth.is_clamped && !job.physical.features.depthClamp) {
    return absl::UnimplementedError("the device lacks depthClamp");
  }
  if (depth.bias_clamp != 0 && !job.physical.features.depthBiasClamp) {
    return absl::UnimplementedError("the device lacks depthBiasClamp");
  }
  if (depth.excess != DepthState::Excess::kUndefined) {
    return absl::UnimplementedError("depthClampZeroOne on a driver");
  }
  return absl::OkStatus();
}

VkPipelineDepthStencilStateCreateInfo DepthTestOf(const DepthState& depth) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = depth.is_tested,
          .depthWriteEnable = depth.is_written,
          .depthCompareOp = static_cast<VkCompareOp>(depth.compare)};
}

}  // namespace morph::vulkan
