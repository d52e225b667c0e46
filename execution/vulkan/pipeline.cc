#include "execution/vulkan/pipeline.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "execution/vulkan/attachments.h"
#include "execution/vulkan/bare_pipeline.h"
#include "execution/vulkan/cooperative_matrices.h"
#include "execution/vulkan/enums.h"
#include "execution/vulkan/images.h"
#include "execution/vulkan/subgroup_control.h"

namespace morph::vulkan {
namespace {

// What a stage's create info points to.
struct StageParts {
  std::vector<VkSpecializationMapEntry> entries;
  Bytes data;
  VkSpecializationInfo specialization;
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup_size;
};

absl::StatusOr<VkPipelineShaderStageCreateInfo> CreateStage(Job& job, const Shader& shader,
                                                            StageParts& parts) {
  auto& [entries, data, info, subgroup_size] = parts;
  for (const auto& [id, bytes] : shader.specialization) {
    entries.push_back({id, static_cast<uint32_t>(data.size()), bytes.size()});
    data.insert(data.end(), bytes.begin(), bytes.end());
    // Some drivers read a value in place.
    data.resize((data.size() + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t));
  }
  info = {static_cast<uint32_t>(entries.size()), entries.data(), data.size(), data.data()};
  VkPipelineShaderStageCreateInfo stage = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
      .stage = VulkanStage(shader.stage),
      .pName = shader.entry_point.c_str(),
      .pSpecializationInfo = &info};
  if (shader.subgroups.is_full || MustAskForFullSubgroups(job, shader)) {
    stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  }
  if (shader.subgroups.has_varying_size) {
    stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
  }
  if (const uint32_t size = RequiredSubgroupSize(job.physical, shader.subgroups); size != 0) {
    subgroup_size = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
                     nullptr, size};
    stage.pNext = &subgroup_size;
  }
  const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = shader.words.size() * sizeof(uint32_t),
                                         .pCode = shader.words.data()};
  MORPH_VK_CREATE(job, ShaderModule, code, stage.module);
  return stage;
}

VkPrimitiveTopology VulkanTopology(Draw::Topology topology) {
  switch (topology) {
    case Draw::Topology::kTriangleList:
      return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    case Draw::Topology::kTriangleStrip:
      return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
    case Draw::Topology::kTriangleFan:
      return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN;
  }
}

// Gives the colour attachments by location, with unused ones in the gaps.
std::vector<VkAttachmentReference> ColorReferences(const Draw& draw) {
  std::vector<VkAttachmentReference> references;
  for (uint32_t i = 0; i < draw.attachments.size(); ++i) {
    const uint32_t location = draw.attachments[i].location;
    references.resize(std::max<size_t>(references.size(), location + 1),
                      {VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL});
    references[location].attachment = i;
  }
  return references;
}

// Dynamic rendering would need Vulkan 1.3.
absl::Status CreateRenderPass(Job& job, const std::vector<VkAttachmentReference>& references,
                              VkRenderPass& made) {
  std::vector<VkAttachmentDescription> attachments;
  const Attachments all(job);
  attachments.reserve(all.resources.size());
  for (const uint32_t resource : all.resources) {
    attachments.push_back({.format = VulkanFormat(*job.test_case.resources[resource].format),
                           .samples = SampleCountOf(job, resource),
                           .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                           .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                           .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                           .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                           .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
  }
  const VkSubpassDescription subpass = {
      .pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
      .inputAttachmentCount = static_cast<uint32_t>(all.inputs.size()),
      .pInputAttachments = all.inputs.data(),
      .colorAttachmentCount = static_cast<uint32_t>(references.size()),
      .pColorAttachments = references.data(),
      .pDepthStencilAttachment = &all.depth};
  const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                       .attachmentCount = static_cast<uint32_t>(attachments.size()),
                                       .pAttachments = attachments.data(),
                                       .subpassCount = 1,
                                       .pSubpasses = &subpass};
  MORPH_VK_CREATE(job, RenderPass, info, made);
  return absl::OkStatus();
}

absl::Status CreateDrawPipeline(Job& job,
                                const std::vector<VkPipelineShaderStageCreateInfo>& stages,
                                Pipeline& pipeline) {
  const Draw& draw = *job.draw;
  const std::vector<VkAttachmentReference> references = ColorReferences(draw);
  MORPH_RETURN_IF_ERROR(CreateRenderPass(job, references, pipeline.render_pass));
  GraphicsState state = {VulkanTopology(draw.topology), draw.width, draw.height,
                         static_cast<uint32_t>(references.size())};
  state.depth = draw.depth;
  for (const Draw::Attribute& attribute : draw.attributes) state.Add(attribute);
  return CreateGraphicsPipeline(job, stages, state, pipeline);
}

}  // namespace

void GraphicsState::Add(const Draw::Attribute& attribute) {
  const uint32_t binding = bindings.size();
  bindings.push_back({binding, attribute.stride, VK_VERTEX_INPUT_RATE_VERTEX});
  attributes.push_back(
      {attribute.location, binding, VulkanFormat(attribute.format), attribute.offset});
}

absl::Status CreateGraphicsPipeline(Job& job,
                                    const std::vector<VkPipelineShaderStageCreateInfo>& stages,
                                    const GraphicsState& state, Pipeline& pipeline) {
  const uint32_t attribute_count = state.attributes.size();
  const VkPipelineVertexInputStateCreateInfo vertex_input = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = attribute_count,
      .pVertexBindingDescriptions = state.bindings.data(),
      .vertexAttributeDescriptionCount = attribute_count,
      .pVertexAttributeDescriptions = state.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = state.topology};
  const VkPipelineTessellationStateCreateInfo tessellation = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
      .patchControlPoints = state.patch_size};

  const DepthState& depth = state.depth;
  const VkViewport viewport = {0,
                               0,
                               static_cast<float>(state.width),
                               static_cast<float>(state.height),
                               depth.min_depth,
                               depth.max_depth};
  const VkRect2D scissor = {{0, 0}, {state.width, state.height}};
  const VkPipelineViewportStateCreateInfo view = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &viewport,
      .scissorCount = 1,
      .pScissors = &scissor};
  const VkPipelineRasterizationStateCreateInfo rasterization = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .depthClampEnable = depth.is_clamped,
      .rasterizerDiscardEnable = state.discards,
      .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
      .depthBiasEnable = depth.bias_constant != 0 || depth.bias_slope != 0,
      .depthBiasConstantFactor = depth.bias_constant,
      .depthBiasClamp = depth.bias_clamp,
      .depthBiasSlopeFactor = depth.bias_slope,
      .lineWidth = 1};
  const VkPipelineDepthStencilStateCreateInfo depth_test = DepthTestOf(depth);
  const VkPipelineMultisampleStateCreateInfo multisample = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};

  const std::vector<VkPipelineColorBlendAttachmentState> writes(
      state.color_count, {.colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                            VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT});
  const VkPipelineColorBlendStateCreateInfo blend = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = state.color_count,
      .pAttachments = writes.data()};

  const VkGraphicsPipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .stageCount = static_cast<uint32_t>(stages.size()),
      .pStages = stages.data(),
      .pVertexInputState = &vertex_input,
      .pInputAssemblyState = &assembly,
      .pTessellationState =
          state.topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST ? &tessellation : nullptr,
      .pViewportState = &view,
      .pRasterizationState = &rasterization,
      .pMultisampleState = &multisample,
      .pDepthStencilState = &depth_test,
      .pColorBlendState = &blend,
      .layout = pipeline.layout,
      .renderPass = pipeline.render_pass};
  MORPH_VK_CALL(vkCreateGraphicsPipelines, job.device, VK_NULL_HANDLE, 1, &info, nullptr,
                &pipeline.handle);
  return absl::OkStatus();
}

absl::StatusOr<Pipeline> CreatePipeline(Job& job,
                                        const std::vector<VkDescriptorSetLayout>& set_layouts) {
  Pipeline pipeline;
  const VkPushConstantRange range = {job.stages, 0,
                                     static_cast<uint32_t>(job.push_constants.size())};
  const VkPipelineLayoutCreateInfo layout = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .setLayoutCount = static_cast<uint32_t>(set_layouts.size()),
      .pSetLayouts = set_layouts.data(),
      .pushConstantRangeCount = range.size != 0 ? 1U : 0U,
      .pPushConstantRanges = &range};
  MORPH_VK_CREATE(job, PipelineLayout, layout, pipeline.layout);

  const std::vector<Shader>& shaders = job.test_case.shaders;
  std::vector<StageParts> parts(shaders.size());
  std::vector<VkPipelineShaderStageCreateInfo> stages(shaders.size());
  for (size_t i = 0; i < shaders.size(); ++i) {
    MORPH_ASSIGN_OR_RETURN(stages[i], CreateStage(job, shaders[i], parts[i]));
  }
  if (job.draw != nullptr) {
    MORPH_RETURN_IF_ERROR(CreateDrawPipeline(job, stages, pipeline));
  } else if (job.stages != VK_SHADER_STAGE_COMPUTE_BIT) {
    MORPH_RETURN_IF_ERROR(CreateBarePipeline(job, stages, pipeline));
  } else {
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stages[0],
        .layout = pipeline.layout};
    MORPH_VK_CALL(vkCreateComputePipelines, job.device, VK_NULL_HANDLE, 1, &info, nullptr,
                  &pipeline.handle);
  }
  job.Own(pipeline.handle, vkDestroyPipeline);
  return pipeline;
}

}  // namespace morph::vulkan
