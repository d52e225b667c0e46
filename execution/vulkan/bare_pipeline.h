// Pipelines that draw no picture. All that they need beyond their case follows from their shaders.

#ifndef EXECUTION_VULKAN_BARE_PIPELINE_H_
#define EXECUTION_VULKAN_BARE_PIPELINE_H_

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "execution/vulkan/job.h"
#include "execution/vulkan/pipeline.h"
#include "vulkan/vulkan_core.h"

namespace morph::vulkan {

// By set and binding.
using DeclaredSets = std::map<std::pair<uint32_t, uint32_t>, VkDescriptorSetLayoutBinding>;

// Those that the shaders use, for a pipeline that is only compiled. The error is Unimplemented.
absl::StatusOr<DeclaredSets> DeclaredDescriptors(const Job& job);
absl::StatusOr<std::vector<VkDescriptorSetLayout>> CreateDeclaredLayouts(Job& job);

uint64_t InputAttachmentCount(const ShaderInterface& fragment);

// For any stage but compute. The pipeline has its layout already.
absl::Status CreateBarePipeline(Job& job,
                                const std::vector<VkPipelineShaderStageCreateInfo>& stages,
                                Pipeline& pipeline);

// The pipeline, its descriptors and its vertex buffers are bound.
absl::Status RecordBareDraw(VkCommandBuffer commands, Job& job, VkRenderPass render_pass);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_BARE_PIPELINE_H_
