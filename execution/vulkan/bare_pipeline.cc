#include "execution/vulkan/bare_pipeline.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "core/ir/decorations.h"
#include "execution/vulkan/enums.h"

namespace morph::vulkan {
namespace {

using spv::ExecutionModel;

constexpr uint32_t kRuntimeDescriptorCount = 16;

bool IsInputAttachment(const Binding& binding) {
  return binding.type.Is(Op::OpTypeImage) && ShapeOf(binding.type).dim == spv::Dim::SubpassData;
}

// More can be declared than a test case can bind.
std::optional<VkDescriptorType> DeclaredType(const Binding& binding) {
  if (!HasDecoration(binding.variable, spv::Decoration::Binding)) return std::nullopt;
  if (IsInputAttachment(binding)) return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
  if (binding.type.Is(Op::OpTypeAccelerationStructureKHR)) {
    return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
  }
  if (binding.kind) return VulkanDescriptorType(*binding.kind);
  if (!binding.type.Is(Op::OpTypeImage)) return std::nullopt;
  const Type declared = ContentsOf(binding.variable);
  return VulkanDescriptorType(KindOfImage(
      binding.type,
      (binding.is_array ? declared.component(0) : declared).Is(Op::OpTypeSampledImage)));
}

bool Samples(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
         type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

// Every device takes these, for vertices and for attachments.
VkFormat FormatFor(const Slot& slot) {
  const Type scalar = slot.type.scalar();
  return scalar.is_float()    ? VK_FORMAT_R32G32B32A32_SFLOAT
         : scalar.is_signed() ? VK_FORMAT_R32G32B32A32_SINT
                              : VK_FORMAT_R32G32B32A32_UINT;
}

VkPrimitiveTopology TopologyOf(const Job& job) {
  if ((job.stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) != 0) {
    return VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
  }
  switch (job.bare->primitive_size) {
    case 1:
      return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    case 2:
      return VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    case 4:
      return VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY;
    case 6:
      return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY;
    default:
      return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  }
}

// With an attachment for each that the fragment shader writes or reads. Gives the number of
// colours.
absl::StatusOr<uint32_t> CreateRenderPass(Job& job, VkRenderPass& made) {
  std::vector<VkAttachmentDescription> attachments;
  std::vector<VkAttachmentReference> colors, inputs;
  const auto add = [&](std::vector<VkAttachmentReference>& references, uint32_t index,
                       VkFormat format, VkSampleCountFlagBits samples) {
    references.resize(std::max<size_t>(references.size(), index + 1),
                      {VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL});
    if (references[index].attachment != VK_ATTACHMENT_UNUSED) return;
    references[index].attachment = attachments.size();
    attachments.push_back({.format = format,
                           .samples = samples,
                           .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                           .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
  };
  const ShaderInterface& fragment = job.interfaces.back();
  for (const Slot& slot : fragment.outputs) {
    add(colors, slot.location, FormatFor(slot), VK_SAMPLE_COUNT_1_BIT);
  }
  for (const Binding& binding : fragment.bindings) {
    if (!binding.is_used || !IsInputAttachment(binding)) continue;
    const uint32_t first =
        FindDecoration(binding.variable, spv::Decoration::InputAttachmentIndex).value_or(0);
    const Type texel = binding.type.operand(at::OpTypeImage::kSampledType).AsType();
    for (uint32_t i = 0; i < std::max(binding.count, 1U); ++i) {
      add(inputs, first + i,
          texel.is_float()    ? VK_FORMAT_R8G8B8A8_UNORM
          : texel.is_signed() ? VK_FORMAT_R8G8B8A8_SINT
                              : VK_FORMAT_R8G8B8A8_UINT,
          ShapeOf(binding.type).is_multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT);
    }
  }
  const VkSubpassDescription subpass = {
      .pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
      .inputAttachmentCount = static_cast<uint32_t>(inputs.size()),
      .pInputAttachments = inputs.data(),
      .colorAttachmentCount = static_cast<uint32_t>(colors.size()),
      .pColorAttachments = colors.data()};
  const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                       .attachmentCount = static_cast<uint32_t>(attachments.size()),
                                       .pAttachments = attachments.data(),
                                       .subpassCount = 1,
                                       .pSubpasses = &subpass};
  MORPH_VK_CREATE(job, RenderPass, info, made);
  return colors.size();
}

absl::Status CreateGraphics(Job& job, std::vector<VkPipelineShaderStageCreateInfo> stages,
                            Pipeline& pipeline) {
  GraphicsState state = {.topology = TopologyOf(job), .width = 1, .height = 1};
  state.patch_size = job.bare->primitive_size;
  // What a shader gives for positions and indices may be anything, so none of it is drawn.
  state.discards = job.bare->is_run;
  if (state.discards) stages.pop_back();
  for (const Draw::Attribute& attribute : job.bare->attributes) state.Add(attribute);
  for (const Slot& slot : job.interfaces[0].inputs) {
    if (std::ranges::count(state.attributes, slot.location,
                           &VkVertexInputAttributeDescription::location) != 0) {
      continue;
    }
    state.Add({.location = slot.location, .stride = 16});
    state.attributes.back().format = FormatFor(slot);
  }
  MORPH_ASSIGN_OR_RETURN(state.color_count, CreateRenderPass(job, pipeline.render_pass));
  return CreateGraphicsPipeline(job, stages, state, pipeline);
}

absl::Status CreateRayTracing(Job& job, const std::vector<VkPipelineShaderStageCreateInfo>& stages,
                              Pipeline& pipeline) {
  std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
  for (uint32_t i = 0; i < stages.size(); ++i) {
    const auto place = [&](VkShaderStageFlags wanted) {
      return (stages[i].stage & wanted) != 0 ? i : VK_SHADER_UNUSED_KHR;
    };
    VkRayTracingShaderGroupCreateInfoKHR group = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
        .generalShader = place(VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_MISS_BIT_KHR |
                               VK_SHADER_STAGE_CALLABLE_BIT_KHR),
        .closestHitShader = place(VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR),
        .anyHitShader = place(VK_SHADER_STAGE_ANY_HIT_BIT_KHR),
        .intersectionShader = place(VK_SHADER_STAGE_INTERSECTION_BIT_KHR)};
    if (group.generalShader == i) group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR;
    if (group.intersectionShader == i) {
      group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
    }
    groups.push_back(group);
  }
  const VkRayTracingPipelineCreateInfoKHR info = {
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .stageCount = static_cast<uint32_t>(stages.size()),
      .pStages = stages.data(),
      .groupCount = static_cast<uint32_t>(groups.size()),
      .pGroups = groups.data(),
      .maxPipelineRayRecursionDepth = 1,
      .layout = pipeline.layout};
  return StatusOf(
      MORPH_VK_FUNCTION(job, vkCreateRayTracingPipelinesKHR)(
          job.device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline.handle),
      "vkCreateRayTracingPipelines");
}

}  // namespace

absl::StatusOr<DeclaredSets> DeclaredDescriptors(const Job& job) {
  DeclaredSets sets;
  for (const ShaderInterface& interface : job.interfaces) {
    for (const Binding& binding : interface.bindings) {
      if (!binding.is_used) continue;
      const std::optional<VkDescriptorType> type = DeclaredType(binding);
      if (!type) return absl::UnimplementedError(binding.obstacle);
      VkDescriptorSetLayoutBinding& declared =
          sets.try_emplace({binding.set, binding.binding}, binding.binding, *type).first->second;
      if (declared.descriptorType != *type) {
        if (!Samples(declared.descriptorType) || !Samples(*type)) {
          return absl::UnimplementedError("descriptors of two kinds at one binding");
        }
        declared.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
      }
      declared.descriptorCount = std::max(
          declared.descriptorCount, binding.count != 0 ? binding.count : kRuntimeDescriptorCount);
      declared.stageFlags |= VulkanStage(interface.stage());
    }
  }
  return sets;
}

absl::StatusOr<std::vector<VkDescriptorSetLayout>> CreateDeclaredLayouts(Job& job) {
  MORPH_ASSIGN_OR_RETURN(const DeclaredSets sets, DeclaredDescriptors(job));
  std::vector<VkDescriptorSetLayout> layouts(sets.empty() ? 0 : sets.rbegin()->first.first + 1);
  for (uint32_t set = 0; set < layouts.size(); ++set) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const auto& [place, binding] : sets) {
      if (place.first == set) bindings.push_back(binding);
    }
    const VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = static_cast<uint32_t>(bindings.size()),
        .pBindings = bindings.data()};
    MORPH_VK_CREATE(job, DescriptorSetLayout, info, layouts[set]);
  }
  return layouts;
}

uint64_t InputAttachmentCount(const ShaderInterface& fragment) {
  uint64_t count = 0;
  for (const Binding& binding : fragment.bindings) {
    if (!binding.is_used || !IsInputAttachment(binding)) continue;
    const uint64_t first =
        FindDecoration(binding.variable, spv::Decoration::InputAttachmentIndex).value_or(0);
    count = std::max(count, first + (binding.count != 0 ? binding.count : kRuntimeDescriptorCount));
  }
  return count;
}

absl::Status CreateBarePipeline(Job& job,
                                const std::vector<VkPipelineShaderStageCreateInfo>& stages,
                                Pipeline& pipeline) {
  return job.interfaces[0].stage() == ExecutionModel::RayGenerationKHR
             ? CreateRayTracing(job, stages, pipeline)
             : CreateGraphics(job, stages, pipeline);
}

absl::Status RecordBareDraw(VkCommandBuffer commands, Job& job, VkRenderPass render_pass) {
  const VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                               .renderPass = render_pass,
                                               .width = 1,
                                               .height = 1,
                                               .layers = 1};
  VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                 .renderPass = render_pass,
                                 .renderArea = {{0, 0}, {1, 1}}};
  MORPH_VK_CREATE(job, Framebuffer, framebuffer, begin.framebuffer);
  vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  if ((job.stages & VK_SHADER_STAGE_MESH_BIT_EXT) != 0) {
    MORPH_VK_FUNCTION(job, vkCmdDrawMeshTasksEXT)(commands, job.bare->count, 1, 1);
  } else {
    vkCmdDraw(commands, job.bare->count, 1, 0, 0);
  }
  vkCmdEndRenderPass(commands);
  return absl::OkStatus();
}

}  // namespace morph::vulkan
