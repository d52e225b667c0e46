#include "execution/vulkan/multisampled.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "core/ir/assembly.h"
#include "execution/format.h"

namespace morph::vulkan {
namespace {

// A view of texels as words.
struct WordView {
  uint32_t texel_size;
  VkFormat format;
  std::string_view image_format;
  // The type of a texel in the buffer, and the instructions from that to four words and back.
  std::string_view element;
  std::string_view widen;
  std::string_view narrow;
};

constexpr WordView kViews[] = {
    {4, VK_FORMAT_R32_UINT, "R32ui", "%uint",
     "OpCompositeConstruct %uint4 %stored %stored %stored %stored",
     "OpCompositeExtract %uint %texel 0"},
    {8, VK_FORMAT_R32G32_UINT, "Rg32ui", "%uint2", "OpCompositeConstruct %uint4 %stored %stored",
     "OpVectorShuffle %uint2 %texel %texel 0 1"},
    {16, VK_FORMAT_R32G32B32A32_UINT, "Rgba32ui", "%uint4", "OpCopyObject %uint4 %stored",
     "OpCopyObject %uint4 %texel"},
};

// A workgroup copies one sample of one texel.
constexpr std::string_view kShader = R"(
OpCapability Shader
OpCapability StorageImageMultisample
OpCapability StorageImageExtendedFormats
OpCapability ImageMSArray
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %place
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %place BuiltIn WorkgroupId
OpDecorate %image DescriptorSet 0
OpDecorate %image Binding 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 1
OpDecorate %elements ArrayStride $0
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
%void = OpTypeVoid
%action = OpTypeFunction %void
%uint = OpTypeInt 32 0
%uint2 = OpTypeVector %uint 2
%uint3 = OpTypeVector %uint 3
%uint4 = OpTypeVector %uint 4
%image_type = OpTypeImage %uint 2D 0 1 1 2 $1
%elements = OpTypeRuntimeArray $2
%block = OpTypeStruct %elements
%place_pointer = OpTypePointer Input %uint3
%image_pointer = OpTypePointer UniformConstant %image_type
%block_pointer = OpTypePointer StorageBuffer %block
%element_pointer = OpTypePointer StorageBuffer $2
%zero = OpConstant %uint 0
%width = OpConstant %uint $3
%height = OpConstant %uint $4
%samples = OpConstant %uint $5
%place = OpVariable %place_pointer Input
%image = OpVariable %image_pointer UniformConstant
%buffer = OpVariable %block_pointer StorageBuffer
%main = OpFunction %void None %action
%entry = OpLabel
%xyz = OpLoad %uint3 %place
%x = OpCompositeExtract %uint %xyz 0
%y = OpCompositeExtract %uint %xyz 1
%slice = OpCompositeExtract %uint %xyz 2
%layer = OpUDiv %uint %slice %samples
%sample = OpUMod %uint %slice %samples
%coordinate = OpCompositeConstruct %uint3 %x %y %layer
%first_row = OpIMul %uint %slice %height
%row = OpIAdd %uint %first_row %y
%row_start = OpIMul %uint %row %width
%index = OpIAdd %uint %row_start %x
%element = OpAccessChain %element_pointer %buffer %zero %index
%handle = OpLoad %image_type %image
$6
OpReturn
OpFunctionEnd
)";

constexpr std::string_view kToImage = R"(
%stored = OpLoad $0 %element
%texel = $1
OpImageWrite %handle %coordinate %texel Sample %sample)";

constexpr std::string_view kToBuffer = R"(
%texel = OpImageRead %uint4 %handle %coordinate Sample %sample
%stored = $0
OpStore %element %stored)";

const WordView* ViewOf(const Format& format) {
  const auto* view = std::ranges::find(kViews, format.size(), &WordView::texel_size);
  return view != std::end(kViews) && !format.is_depth ? view : nullptr;
}

absl::StatusOr<VkPipeline> CreateCopier(Job& job, const Resource& image, Towards towards,
                                        VkPipelineLayout layout) {
  const WordView& view = *ViewOf(*image.format);
  const std::string copy = towards == Towards::kImage
                               ? absl::Substitute(kToImage, view.element, view.widen)
                               : absl::Substitute(kToBuffer, view.narrow);
  MORPH_ASSIGN_OR_RETURN(
      const std::vector<uint32_t> words,
      Assemble(absl::Substitute(kShader, view.texel_size, view.image_format, view.element,
                                image.width, image.height, image.samples, copy),
               Version(1, 3)));
  const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = words.size() * sizeof(uint32_t),
                                         .pCode = words.data()};
  VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main"},
      .layout = layout};
  MORPH_VK_CREATE(job, ShaderModule, code, info.stage.module);
  VkPipeline pipeline = VK_NULL_HANDLE;
  MORPH_VK_CALL(vkCreateComputePipelines, job.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
  job.Own(pipeline, vkDestroyPipeline);
  return pipeline;
}

constexpr std::array<VkDescriptorSetLayoutBinding, 2> kBindings = {
    {{0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT},
     {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};

absl::StatusOr<VkDescriptorSet> CreateCopierSet(Job& job, const Resource& image,
                                                const DeviceResource& resource,
                                                VkDescriptorSetLayout layout) {
  const std::array<VkDescriptorPoolSize, 2> sizes = {
      {{kBindings[0].descriptorType, 1}, {kBindings[1].descriptorType, 1}}};
  const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                           .maxSets = 1,
                                           .poolSizeCount = sizes.size(),
                                           .pPoolSizes = sizes.data()};
  VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                            VK_NULL_HANDLE, 1, &layout};
  MORPH_VK_CREATE(job, DescriptorPool, pool, allocation.descriptorPool);
  VkDescriptorSet set = VK_NULL_HANDLE;
  MORPH_VK_CALL(vkAllocateDescriptorSets, job.device, &allocation, &set);

  const VkImageViewCreateInfo view = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .image = resource.image,
      .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
      .format = ViewOf(*image.format)->format,
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
  VkDescriptorImageInfo texels = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  MORPH_VK_CREATE(job, ImageView, view, texels.imageView);
  const VkDescriptorBufferInfo bytes = {resource.buffer, 0, VK_WHOLE_SIZE};
  for (const VkDescriptorSetLayoutBinding& binding : kBindings) {
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .dstBinding = binding.binding,
                                        .descriptorCount = 1,
                                        .descriptorType = binding.descriptorType,
                                        .pImageInfo = &texels,
                                        .pBufferInfo = &bytes};
    vkUpdateDescriptorSets(job.device, 1, &write, 0, nullptr);
  }
  return set;
}

}  // namespace

absl::Status CheckMultisampled(const Job& job, const Resource& image) {
  const WordView* view = ViewOf(*image.format);
  if (view == nullptr) {
    return absl::UnimplementedError("filling a multisampled image of " + NameOf(*image.format));
  }
  const VkPhysicalDeviceFeatures& features = job.physical.features;
  const VkPhysicalDeviceLimits& limits = job.physical.properties.limits;
  if (!features.shaderStorageImageMultisample || !features.shaderStorageImageExtendedFormats ||
      (limits.storageImageSampleCounts & image.samples) == 0 ||
      image.bytes.size() > limits.maxStorageBufferRange ||
      image.depth > limits.maxComputeWorkGroupCount[2]) {
    return absl::UnimplementedError(absl::StrCat("the device lacks storage images of ",
                                                 image.samples,
                                                 " samples, which fill a multisampled image"));
  }
  return absl::OkStatus();
}

absl::Status RecordSampleCopy(VkCommandBuffer commands, Job& job, const Resource& image,
                              const DeviceResource& resource, Towards towards) {
  const VkDescriptorSetLayoutCreateInfo set_info = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = kBindings.size(),
      .pBindings = kBindings.data()};
  VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
  MORPH_VK_CREATE(job, DescriptorSetLayout, set_info, set_layout);
  const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .setLayoutCount = 1,
                                           .pSetLayouts = &set_layout};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  MORPH_VK_CREATE(job, PipelineLayout, info, layout);
  MORPH_ASSIGN_OR_RETURN(VkDescriptorSet set, CreateCopierSet(job, image, resource, set_layout));
  const absl::StatusOr<VkPipeline> pipeline = CreateCopier(job, image, towards, layout);
  if (!pipeline.ok()) {
    return absl::UnimplementedError(
        absl::StrCat("filling a multisampled image: ", pipeline.status().message()));
  }
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, *pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
  vkCmdDispatch(commands, image.width, image.height, image.depth);
  return absl::OkStatus();
}

}  // namespace morph::vulkan
