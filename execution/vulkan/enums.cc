#include "execution/vulkan/enums.h"

#include <string>
#include <string_view>
#include <utility>

#include "absl/types/span.h"
#include "execution/format.h"

namespace morph::vulkan {

VkFormat VulkanFormat(const Format& format) {
#define MORPH_FORMAT(name) {#name, VK_FORMAT_##name}
#define MORPH_FORMATS(bits, kind)                                          \
  MORPH_FORMAT(R##bits##_##kind), MORPH_FORMAT(R##bits##G##bits##_##kind), \
      MORPH_FORMAT(R##bits##G##bits##B##bits##_##kind),                    \
      MORPH_FORMAT(R##bits##G##bits##B##bits##A##bits##_##kind)
  static constexpr std::pair<std::string_view, VkFormat> kFormats[] = {
      MORPH_FORMATS(8, UNORM),      MORPH_FORMATS(8, SNORM),      MORPH_FORMATS(8, UINT),
      MORPH_FORMATS(8, SINT),       MORPH_FORMATS(16, UNORM),     MORPH_FORMATS(16, SNORM),
      MORPH_FORMATS(16, UINT),      MORPH_FORMATS(16, SINT),      MORPH_FORMATS(16, SFLOAT),
      MORPH_FORMATS(32, UINT),      MORPH_FORMATS(32, SINT),      MORPH_FORMATS(32, SFLOAT),
      MORPH_FORMATS(64, UINT),      MORPH_FORMATS(64, SINT),      MORPH_FORMATS(64, SFLOAT),
      MORPH_FORMAT(B8G8R8A8_UNORM), MORPH_FORMAT(B8G8R8A8_SNORM), MORPH_FORMAT(B8G8R8A8_UINT),
      MORPH_FORMAT(B8G8R8A8_SINT),  MORPH_FORMAT(B8G8R8_UNORM),   MORPH_FORMAT(B8G8R8_SNORM),
      MORPH_FORMAT(B8G8R8_UINT),    MORPH_FORMAT(B8G8R8_SINT),    MORPH_FORMATS(8, SRGB),
      MORPH_FORMAT(B8G8R8A8_SRGB),  MORPH_FORMAT(B8G8R8_SRGB),    MORPH_FORMAT(D16_UNORM),
      MORPH_FORMAT(D32_SFLOAT),
  };
  static constexpr std::pair<std::string_view, VkFormat> kPackedFormats[] = {
      MORPH_FORMAT(B10G11R11_UFLOAT_PACK32),  MORPH_FORMAT(A2B10G10R10_UNORM_PACK32),
      MORPH_FORMAT(A2B10G10R10_SNORM_PACK32), MORPH_FORMAT(A2B10G10R10_UINT_PACK32),
      MORPH_FORMAT(A2B10G10R10_SINT_PACK32),  MORPH_FORMAT(A2R10G10B10_UNORM_PACK32),
      MORPH_FORMAT(A2R10G10B10_SNORM_PACK32), MORPH_FORMAT(A2R10G10B10_UINT_PACK32),
      MORPH_FORMAT(A2R10G10B10_SINT_PACK32),  MORPH_FORMAT(R5G6B5_UNORM_PACK16),
      MORPH_FORMAT(B5G6R5_UNORM_PACK16),      MORPH_FORMAT(A1R5G5B5_UNORM_PACK16),
      MORPH_FORMAT(X8_D24_UNORM_PACK32),      MORPH_FORMAT(D24_UNORM_S8_UINT),
  };
#undef MORPH_FORMATS
#undef MORPH_FORMAT
  const std::string wanted = NameOf(format);
  for (const auto& [name, value] :
       IsPacked(format) ? absl::MakeSpan(kPackedFormats) : absl::MakeSpan(kFormats)) {
    if (name == wanted) return value;
  }
  return VK_FORMAT_UNDEFINED;
}

VkDescriptorType VulkanDescriptorType(Descriptor::Kind kind) {
  switch (kind) {
    case Descriptor::Kind::kUniformBuffer:
      return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case Descriptor::Kind::kStorageBuffer:
      return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case Descriptor::Kind::kUniformTexelBuffer:
      return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    case Descriptor::Kind::kStorageTexelBuffer:
      return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    case Descriptor::Kind::kSampledImage:
      return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case Descriptor::Kind::kStorageImage:
      return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case Descriptor::Kind::kCombinedImageSampler:
      return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case Descriptor::Kind::kSampler:
      return VK_DESCRIPTOR_TYPE_SAMPLER;
  }
}

VkShaderStageFlagBits VulkanStage(spv::ExecutionModel stage) {
  switch (stage) {
    case spv::ExecutionModel::Vertex:
      return VK_SHADER_STAGE_VERTEX_BIT;
    case spv::ExecutionModel::TessellationControl:
      return VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
    case spv::ExecutionModel::TessellationEvaluation:
      return VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
    case spv::ExecutionModel::Geometry:
      return VK_SHADER_STAGE_GEOMETRY_BIT;
    case spv::ExecutionModel::Fragment:
      return VK_SHADER_STAGE_FRAGMENT_BIT;
    case spv::ExecutionModel::TaskEXT:
      return VK_SHADER_STAGE_TASK_BIT_EXT;
    case spv::ExecutionModel::MeshEXT:
      return VK_SHADER_STAGE_MESH_BIT_EXT;
    case spv::ExecutionModel::RayGenerationKHR:
      return VK_SHADER_STAGE_RAYGEN_BIT_KHR;
    case spv::ExecutionModel::IntersectionKHR:
      return VK_SHADER_STAGE_INTERSECTION_BIT_KHR;
    case spv::ExecutionModel::AnyHitKHR:
      return VK_SHADER_STAGE_ANY_HIT_BIT_KHR;
    case spv::ExecutionModel::ClosestHitKHR:
      return VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR;
    case spv::ExecutionModel::MissKHR:
      return VK_SHADER_STAGE_MISS_BIT_KHR;
    case spv::ExecutionModel::CallableKHR:
      return VK_SHADER_STAGE_CALLABLE_BIT_KHR;
    default:
      return VK_SHADER_STAGE_COMPUTE_BIT;
  }
}

}  // namespace morph::vulkan
