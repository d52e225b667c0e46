#ifndef EXECUTION_VULKAN_PIPELINE_H_
#define EXECUTION_VULKAN_PIPELINE_H_

#include <vector>

#include "absl/status/statusor.h"
#include "execution/vulkan/job.h"
#include "vulkan/vulkan_core.h"

namespace morph::vulkan {

struct Pipeline {
  VkPipelineLayout layout = VK_NULL_HANDLE;
  // Of a draw. Its attachments are in the order of Attachments::resources.
  VkRenderPass render_pass = VK_NULL_HANDLE;
  VkPipeline handle = VK_NULL_HANDLE;
};

// This is where the driver compiles the shaders. Attribute N reads from vertex binding N.
absl::StatusOr<Pipeline> CreatePipeline(Job& job,
                                        const std::vector<VkDescriptorSetLayout>& set_layouts);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_PIPELINE_H_
