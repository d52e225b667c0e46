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

// What varies of the state that is not programmable.
struct GraphicsState {
  // It gets a vertex binding of its own.
  void Add(const Draw::Attribute& attribute);

  VkPrimitiveTopology topology;
  uint32_t width;
  uint32_t height;
  uint32_t color_count = 0;
  uint32_t patch_size = 0;
  // Nothing is rasterized.
  bool discards = false;
  DepthState depth = {};
  std::vector<VkVertexInputBindingDescription> bindings = {};
  std::vector<VkVertexInputAttributeDescription> attributes = {};
};

// The pipeline has its layout and its render pass already.
absl::Status CreateGraphicsPipeline(Job& job,
                                    const std::vector<VkPipelineShaderStageCreateInfo>& stages,
                                    const GraphicsState& state, Pipeline& pipeline);

// This is where the driver compiles the shaders. Attribute N reads from vertex binding N.
absl::StatusOr<Pipeline> CreatePipeline(Job& job,
                                        const std::vector<VkDescriptorSetLayout>& set_layouts);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_PIPELINE_H_
