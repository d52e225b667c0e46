// A driver need not notice when it is asked for more than it offers, so we must.

#include "execution/vulkan/limits.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <variant>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/ir/decorations.h"
#include "execution/block_layout.h"
#include "execution/format.h"
#include "execution/vulkan/acceleration_structures.h"
#include "execution/vulkan/attachments.h"
#include "execution/vulkan/cooperative_matrices.h"
#include "execution/vulkan/enums.h"
#include "execution/vulkan/images.h"
#include "execution/vulkan/job.h"
#include "execution/vulkan/subgroup_control.h"

namespace morph::vulkan {
namespace {

using Kind = Descriptor::Kind;

constexpr uint64_t kSaturatedSize = uint64_t{1} << 31;

VkFormatFeatureFlags2 FormatFeatures(const PhysicalDevice& device, const Format& format,
                                     bool is_image) {
  if (device.Has(VK_KHR_FORMAT_FEATURE_FLAGS_2_EXTENSION_NAME, VK_API_VERSION_1_3)) {
    VkFormatProperties3 features = {VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 properties = {VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, &features};
    vkGetPhysicalDeviceFormatProperties2(device.handle, VulkanFormat(format), &properties);
    return is_image ? features.optimalTilingFeatures : features.bufferFeatures;
  }
  VkFormatProperties properties = {};
  vkGetPhysicalDeviceFormatProperties(device.handle, VulkanFormat(format), &properties);
  VkFormatFeatureFlags2 features =
      is_image ? properties.optimalTilingFeatures : properties.bufferFeatures;
  // The device's features then speak for all the formats that SPIR-V has names for.
  const bool has_name =
      IsPlain(format) && !format.is_bgra && format.components != 3 && format.component_bits <= 32;
  if (has_name && device.features.shaderStorageImageReadWithoutFormat) {
    features |= VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT;
  }
  if (has_name && device.features.shaderStorageImageWriteWithoutFormat) {
    features |= VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
  }
  return features;
}

absl::Status CheckFormat(const Job& job, const Format& format, bool is_image,
                         VkFormatFeatureFlags2 needed, std::string_view role) {
  if ((FormatFeatures(job.physical, format, is_image) & needed) == needed) return absl::OkStatus();
  return Lacks(NameOf(format), " for such a ", role);
}

// Through NonWritable or NonReadable, on the variable or on every member of its block.
bool IsForbidden(const Binding& binding, spv::Decoration decoration) {
  if (HasDecoration(binding.variable, decoration)) return true;
  for (uint32_t i = 0; i < binding.type.component_count(); ++i) {
    if (!FindDecoration(binding.type, decoration, i)) return false;
  }
  return binding.type.is_struct();
}

VkFormatFeatureFlags2 UnformattedAccess(const Binding& binding) {
  if (binding.type.word(at::OpTypeImage::kImageFormat) !=
      static_cast<uint32_t>(spv::ImageFormat::Unknown)) {
    return 0;
  }
  return (IsForbidden(binding, spv::Decoration::NonReadable)
              ? 0
              : VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT) |
         (IsForbidden(binding, spv::Decoration::NonWritable)
              ? 0
              : VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT);
}

bool MayBeFiltered(const Job& job, const Descriptor& image) {
  const auto is_linear = [](const Descriptor& d) {
    return d.sampler.filter == Sampler::Filter::kLinear;
  };
  if (image.kind == Kind::kCombinedImageSampler) return is_linear(image);
  const Format& format = *job.test_case.resources[image.resource].format;
  return !HoldsIntegers(format) &&
         std::ranges::any_of(job.descriptors, [&](const Descriptor& other) {
           return other.kind == Kind::kSampler && is_linear(other);
         });
}

absl::Status CheckExtent(const Job& job, uint32_t index) {
  const VkPhysicalDeviceLimits& limits = job.physical.properties.limits;
  const Resource& resource = job.test_case.resources[index];
  const uint32_t side = std::max(resource.width, resource.height);
  switch (job.ShapeOfResource(index).dim) {
    case spv::Dim::Dim3D:
      MORPH_REQUIRE_WITHIN(std::max(side, resource.depth), maxImageDimension3D);
      return absl::OkStatus();
    case spv::Dim::Dim1D:
      MORPH_REQUIRE_WITHIN(side, maxImageDimension1D);
      break;
    case spv::Dim::Cube:
      MORPH_REQUIRE_WITHIN(side, maxImageDimensionCube);
      break;
    default:
      MORPH_REQUIRE_WITHIN(side, maxImageDimension2D);
  }
  MORPH_REQUIRE_WITHIN(resource.depth, maxImageArrayLayers);
  return absl::OkStatus();
}

absl::Status CheckDescriptor(const Job& job, const Job::UsedDescriptor& descriptor) {
  const VkPhysicalDeviceLimits& limits = job.physical.properties.limits;
  MORPH_REQUIRE_WITHIN(descriptor.set + uint64_t{1}, maxBoundDescriptorSets);
  if (descriptor.binding > kMaxBinding) return Lacks("bindings above ", kMaxBinding);
  if (descriptor.kind == Kind::kSampler) return absl::OkStatus();
  const Resource& resource = job.test_case.resources[descriptor.resource];
  const uint64_t range =
      descriptor.range != 0 ? descriptor.range : resource.bytes.size() - descriptor.offset;
  const auto check_alignment = [&](uint64_t alignment) {
    return descriptor.offset % alignment == 0
               ? absl::OkStatus()
               : Lacks("offsets that are not multiples of ", alignment, " for a ",
                       NameOf(descriptor.kind));
  };
  const auto check_format = [&](bool is_image, VkFormatFeatureFlags2 needed) {
    return CheckFormat(job, *resource.format, is_image, needed, NameOf(descriptor.kind));
  };
  MORPH_RETURN_IF_ERROR(CheckExtent(job, descriptor.resource));
  switch (descriptor.kind) {
    case Kind::kUniformBuffer:
      MORPH_REQUIRE_WITHIN(range, maxUniformBufferRange);
      return check_alignment(limits.minUniformBufferOffsetAlignment);
    case Kind::kStorageBuffer:
      MORPH_REQUIRE_WITHIN(range, maxStorageBufferRange);
      return check_alignment(limits.minStorageBufferOffsetAlignment);
    case Kind::kUniformTexelBuffer:
    case Kind::kStorageTexelBuffer:
      MORPH_REQUIRE_WITHIN(range / resource.format->size(), maxTexelBufferElements);
      MORPH_RETURN_IF_ERROR(check_alignment(limits.minTexelBufferOffsetAlignment));
      return check_format(false, descriptor.kind == Kind::kUniformTexelBuffer
                                     ? VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT
                                     : VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT |
                                           UnformattedAccess(*descriptor.declaration));
    case Kind::kStorageImage:
      return check_format(
          true, VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT | UnformattedAccess(*descriptor.declaration));
    default:
      return check_format(true, VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT |
                                    (MayBeFiltered(job, descriptor)
                                         ? VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT
                                         : 0));
  }
}

absl::Status CheckDescriptorCounts(const Job& job, VkShaderStageFlags stage) {
  const VkPhysicalDeviceLimits& limits = job.physical.properties.limits;
  const auto count = [&](std::initializer_list<Kind> kinds) {
    return std::ranges::count_if(job.descriptors, [&](const Job::UsedDescriptor& descriptor) {
      return (descriptor.stages & stage) != 0 && std::ranges::count(kinds, descriptor.kind) != 0;
    });
  };
  MORPH_REQUIRE_WITHIN(count({Kind::kUniformBuffer}), maxPerStageDescriptorUniformBuffers);
  MORPH_REQUIRE_WITHIN(count({Kind::kStorageBuffer}), maxPerStageDescriptorStorageBuffers);
  MORPH_REQUIRE_WITHIN(count({Kind::kSampler, Kind::kCombinedImageSampler}),
                       maxPerStageDescriptorSamplers);
  MORPH_REQUIRE_WITHIN(
      count({Kind::kSampledImage, Kind::kCombinedImageSampler, Kind::kUniformTexelBuffer}),
      maxPerStageDescriptorSampledImages);
  MORPH_REQUIRE_WITHIN(count({Kind::kStorageImage, Kind::kStorageTexelBuffer}),
                       maxPerStageDescriptorStorageImages);
  return absl::OkStatus();
}

// A capability's flags are for any width, and an execution mode needs the one for its own.
absl::Status CheckFloatControls(const Job& job, const ShaderInterface& interface) {
  using Mode = spv::ExecutionMode;
  const VkPhysicalDeviceFloatControlsProperties& has = job.physical.float_controls;
#define MORPH_BY_WIDTH(mode, flag)                         \
  {                                                        \
    Mode::mode, {has.flag##16, has.flag##32, has.flag##64} \
  }
  const std::pair<Mode, std::array<VkBool32, 3>> modes[] = {
      MORPH_BY_WIDTH(DenormPreserve, shaderDenormPreserveFloat),
      MORPH_BY_WIDTH(DenormFlushToZero, shaderDenormFlushToZeroFloat),
      MORPH_BY_WIDTH(SignedZeroInfNanPreserve, shaderSignedZeroInfNanPreserveFloat),
      MORPH_BY_WIDTH(RoundingModeRTE, shaderRoundingModeRTEFloat),
      MORPH_BY_WIDTH(RoundingModeRTZ, shaderRoundingModeRTZFloat),
  };
#undef MORPH_BY_WIDTH
  for (Use use : interface.entry_point.operand(at::OpEntryPoint::kEntryPoint).annotations()) {
    const Inst inst = use.user();
    const uint32_t width = inst.word(at::OpExecutionMode::kMode + 1);
    for (const auto& [mode, by_width] : modes) {
      if (inst.Is(Op::OpExecutionMode) &&
          inst.word(at::OpExecutionMode::kMode) == static_cast<uint32_t>(mode) &&
          !by_width[std::min(width / 32, 2U)]) {
        return Lacks(ExecutionModeToString(mode), " at ", width, " bits");
      }
    }
  }
  return absl::OkStatus();
}

bool IsExtendedForSubgroups(Type type) {
  const Type scalar = type.scalar();
  return scalar.is_number() && (scalar.width() < 32 || (scalar.is_int() && scalar.width() > 32));
}

// Later versions of Vulkan demand these features, and no capability stands for them.
absl::Status CheckUndeclaredFeatures(const PhysicalDevice& device, const Module& module) {
  if (device.version >= VK_API_VERSION_1_3) return absl::OkStatus();
  for (Inst inst : module.instructions()) {
    if (!device.has_zero_initialized_workgroup_memory && inst.Is(Op::OpVariable) &&
        inst.type().storage_class() == spv::StorageClass::Workgroup &&
        inst.operand(at::OpVariable::kInitializer)) {
      return Lacks("shaderZeroInitializeWorkgroupMemory");
    }
    const OpcodeClass kind = ClassOf(inst.opcode());
    // A vote's result is a bool, and its value is the first operand or follows the scope.
    if (!device.has_subgroup_extended_types &&
        (kind == OpcodeClass::kNonUniform || kind == OpcodeClass::kGroup) &&
        (IsExtendedForSubgroups(inst.type()) || IsExtendedForSubgroups(inst.operand(0).type()) ||
         IsExtendedForSubgroups(inst.operand(1).type()))) {
      return Lacks("shaderSubgroupExtendedTypes");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckStage(const Job& job, const ShaderInterface& interface,
                        VkShaderStageFlagBits stage) {
  MORPH_RETURN_IF_ERROR(CheckDescriptorCounts(job, stage));
  MORPH_RETURN_IF_ERROR(CheckFloatControls(job, interface));
  MORPH_RETURN_IF_ERROR(CheckUndeclaredFeatures(job.physical, *interface.module));
  MORPH_RETURN_IF_ERROR(CheckCooperativeMatrices(job.physical, interface));
  if (interface.module->Has(spv::Capability::GroupNonUniform) &&
      (job.physical.subgroups.supportedStages & stage) == 0) {
    return Lacks("subgroup operations in this stage");
  }
  const bool is_vertex = stage != VK_SHADER_STAGE_FRAGMENT_BIT;
  const VkPhysicalDeviceFeatures& features = job.physical.features;
  if ((stage & VK_SHADER_STAGE_ALL_GRAPHICS) == 0 ||
      (is_vertex ? features.vertexPipelineStoresAndAtomics : features.fragmentStoresAndAtomics)) {
    return absl::OkStatus();
  }
  for (const Binding& binding : interface.bindings) {
    const bool is_storage = binding.kind == Kind::kStorageBuffer ||
                            binding.kind == Kind::kStorageImage ||
                            binding.kind == Kind::kStorageTexelBuffer;
    if (binding.is_used && is_storage && !IsForbidden(binding, spv::Decoration::NonWritable)) {
      return Lacks(is_vertex ? "vertexPipelineStoresAndAtomics" : "fragmentStoresAndAtomics");
    }
  }
  return absl::OkStatus();
}

struct Footprint {
  uint64_t size = 0;
  uint64_t alignment = 1;

  void Append(const Footprint& next) {
    size = std::min(AlignedSize(next.alignment) + next.size, kSaturatedSize);
    alignment = std::max(alignment, next.alignment);
  }
  uint64_t AlignedSize(uint64_t to) const { return (size + to - 1) / to * to; }
};

// By the storage buffer layout, which is the most that a driver may take.
Footprint FootprintOf(Type type) {
  if (HasDecoration(type, spv::Decoration::Block)) return {BlockPart(type, 0).End(), 1};
  const uint64_t count = type.component_count();
  if (!type.is_composite()) {
    const uint64_t size = type.width() != 0 ? (type.width() + 7) / 8 : sizeof(uint32_t);
    return {size, size};
  }
  if (type.is_struct()) {
    Footprint members;
    for (uint32_t i = 0; i < count; ++i) members.Append(FootprintOf(type.component(i)));
    return {members.AlignedSize(members.alignment), members.alignment};
  }
  const Footprint element = FootprintOf(type.component(0));
  if (type.is_vector()) return {count * element.size, (count == 2 ? 2 : 4) * element.size};
  return {std::min(count * element.AlignedSize(element.alignment), kSaturatedSize),
          element.alignment};
}

absl::Status CheckDispatch(const Job& job, const Dispatch& dispatch) {
  const VkPhysicalDeviceLimits& limits = job.physical.properties.limits;
  const std::array<uint32_t, 3>& size = job.interfaces[0].workgroup_size;
  for (size_t i = 0; i < size.size(); ++i) {
    MORPH_REQUIRE_WITHIN(size[i], maxComputeWorkGroupSize[i]);
    MORPH_REQUIRE_WITHIN(dispatch.workgroups[i], maxComputeWorkGroupCount[i]);
  }
  MORPH_REQUIRE_WITHIN(uint64_t{size[0]} * size[1] * size[2], maxComputeWorkGroupInvocations);
  MORPH_REQUIRE_WITHIN(WorkgroupBytes(job.interfaces[0]), maxComputeSharedMemorySize);
  return absl::OkStatus();
}

absl::Status CheckDraw(const Job& job, const Draw& draw) {
  const VkPhysicalDeviceLimits& limits = job.physical.properties.limits;
  if (!job.physical.can_draw) return Lacks("a graphics queue");
  MORPH_RETURN_IF_ERROR(CheckAttachments(job));
  MORPH_REQUIRE_WITHIN(draw.width, maxFramebufferWidth);
  MORPH_REQUIRE_WITHIN(draw.height, maxFramebufferHeight);
  MORPH_REQUIRE_WITHIN(draw.attributes.size(), maxVertexInputBindings);
  for (const Draw::Attribute& attribute : draw.attributes) {
    MORPH_REQUIRE_WITHIN(attribute.location + uint64_t{1}, maxVertexInputAttributes);
    MORPH_REQUIRE_WITHIN(attribute.offset, maxVertexInputAttributeOffset);
    MORPH_REQUIRE_WITHIN(attribute.stride, maxVertexInputBindingStride);
    MORPH_RETURN_IF_ERROR(CheckFormat(job, attribute.format, false,
                                      VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT, "vertex attribute"));
  }
  for (const Draw::ColorAttachment& attachment : draw.attachments) {
    MORPH_REQUIRE_WITHIN(attachment.location + uint64_t{1}, maxColorAttachments);
    MORPH_RETURN_IF_ERROR(CheckFormat(job, *job.test_case.resources[attachment.resource].format,
                                      true, VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT,
                                      "colour attachment"));
  }
  const auto components = [](const Slot& slot) { return 4 * (slot.location + uint64_t{1}); };
  for (const Slot& slot : job.interfaces[0].outputs) {
    MORPH_REQUIRE_WITHIN(components(slot), maxVertexOutputComponents);
  }
  for (const Slot& slot : job.interfaces[1].inputs) {
    MORPH_REQUIRE_WITHIN(components(slot), maxFragmentInputComponents);
    const auto is_wider = [&](const Slot& output) {
      return output.location == slot.location && output.first_component == slot.first_component &&
             output.type.component_count() > slot.type.component_count();
    };
    if (!job.physical.has_maintenance4 &&
        std::ranges::any_of(job.interfaces[0].outputs, is_wider)) {
      return Lacks("maintenance4, for a vertex output that is wider than its fragment input");
    }
  }
  for (const Slot& slot : job.interfaces[1].outputs) {
    MORPH_REQUIRE_WITHIN(slot.location + uint64_t{1}, maxFragmentOutputAttachments);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckAmount(uint64_t amount, uint64_t limit, std::string_view name) {
  if (amount <= limit) return absl::OkStatus();
  return absl::UnimplementedError(absl::StrCat("the case needs ", amount, ", but the device's ",
                                               name.substr(0, name.find('[')), " is ", limit));
}

uint64_t BytesOfVariable(Type type) { return FootprintOf(type).size; }

uint64_t WorkgroupBytes(const ShaderInterface& interface) {
  Footprint total;
  for (Inst variable : interface.workgroup_variables) {
    const Footprint footprint = FootprintOf(ContentsOf(variable));
    // Blocks all start at the same address.
    if (HasDecoration(ContentsOf(variable), spv::Decoration::Block)) {
      total.size = std::max(total.size, footprint.size);
    } else {
      total.Append(footprint);
    }
  }
  return total.size;
}

absl::Status CheckLimits(const Job& job) {
  const VkPhysicalDeviceLimits& limits = job.physical.properties.limits;
  if (job.push_constants.size() > limits.maxPushConstantsSize) {
    return Lacks("push constants of more than ", limits.maxPushConstantsSize, " bytes");
  }
  for (const Job::UsedDescriptor& descriptor : job.descriptors) {
    MORPH_RETURN_IF_ERROR(CheckDescriptor(job, descriptor));
  }
  MORPH_RETURN_IF_ERROR(CheckSceneBindings(job));
  for (size_t i = 0; i < job.interfaces.size(); ++i) {
    const Shader& shader = job.test_case.shaders[i];
    MORPH_RETURN_IF_ERROR(CheckStage(job, job.interfaces[i], VulkanStage(shader.stage)));
    MORPH_RETURN_IF_ERROR(CheckSubgroupControl(job.physical, shader, job.interfaces[i]));
  }
  MORPH_RETURN_IF_ERROR(CheckImages(job));
  if (job.bare != nullptr) {
    MORPH_RETURN_IF_ERROR(CheckBarePipeline(job));
    return job.stages == VK_SHADER_STAGE_COMPUTE_BIT ? CheckDispatch(job, {}) : absl::OkStatus();
  }
  return job.draw != nullptr ? CheckDraw(job, *job.draw)
                             : CheckDispatch(job, std::get<Dispatch>(job.test_case.work));
}

}  // namespace morph::vulkan
