#include "execution/vulkan/images.h"

#include <cstdint>
#include <map>
#include <vector>

#include "absl/strings/str_cat.h"
#include "execution/format.h"
#include "execution/image_check.h"
#include "execution/mip_levels.h"
#include "execution/places.h"
#include "execution/vulkan/enums.h"
#include "execution/vulkan/multisampled.h"

namespace morph::vulkan {
namespace {

VkImageViewType ViewType(const ImageShape& shape) {
  switch (shape.dim) {
    case spv::Dim::Dim1D:
      return shape.is_arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case spv::Dim::Dim3D:
      return VK_IMAGE_VIEW_TYPE_3D;
    case spv::Dim::Cube:
      return shape.is_arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default:
      return shape.is_arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  }
}

VkSamplerAddressMode AddressMode(Sampler::Address address) {
  switch (address) {
    case Sampler::Address::kRepeat:
      return VK_SAMPLER_ADDRESS_MODE_REPEAT;
    case Sampler::Address::kMirroredRepeat:
      return VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
    case Sampler::Address::kClampToEdge:
      return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    case Sampler::Address::kClampToBorder:
      return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
  }
}

VkImageAspectFlags AspectOf(const Resource& image) {
  return image.format->is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkImageSubresourceRange Whole(VkImageAspectFlags aspects) {
  return {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
}

VkImageCreateInfo InfoFor(const Job& job, uint32_t index, VkImageUsageFlags usage) {
  const Resource& resource = job.test_case.resources[index];
  const ImageShape shape = job.ShapeOfResource(index);
  const bool is_3d = shape.dim == spv::Dim::Dim3D;
  const VkSampleCountFlagBits samples = SampleCountOf(job, index);
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
          .flags = shape.dim == spv::Dim::Cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT
                   : shape.is_multisampled     ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT
                                               : 0U,
          .imageType = is_3d                          ? VK_IMAGE_TYPE_3D
                       : shape.dim == spv::Dim::Dim1D ? VK_IMAGE_TYPE_1D
                                                      : VK_IMAGE_TYPE_2D,
          .format = VulkanFormat(*resource.format),
          .extent = {resource.width, resource.height, is_3d ? resource.depth : 1},
          .mipLevels = resource.levels,
          .arrayLayers = is_3d ? 1 : resource.depth / samples,
          .samples = samples,
          .tiling = VK_IMAGE_TILING_OPTIMAL,
          .usage = usage | (shape.is_multisampled ? VK_IMAGE_USAGE_STORAGE_BIT
                                                  : VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                                        VK_IMAGE_USAGE_TRANSFER_DST_BIT)};
}

// One for each level.
std::vector<VkBufferImageCopy> RegionsOf(const Job& job, uint32_t index) {
  const Resource& image = job.test_case.resources[index];
  const VkImageCreateInfo info = InfoFor(job, index, 0);
  std::vector<VkBufferImageCopy> regions;
  regions.reserve(image.levels);
  for (uint32_t level = 0; level < image.levels; ++level) {
    regions.push_back({.bufferOffset = TexelsBefore(image, level) * image.format->size(),
                       .imageSubresource = {AspectOf(image), level, 0, info.arrayLayers},
                       .imageExtent = {ExtentAt(image.width, level), ExtentAt(image.height, level),
                                       ExtentAt(info.extent.depth, level)}});
  }
  return regions;
}

bool CanMake(const Job& job, const VkImageCreateInfo& info) {
  VkImageFormatProperties most;
  return vkGetPhysicalDeviceImageFormatProperties(job.physical.handle, info.format, info.imageType,
                                                  info.tiling, info.usage, info.flags,
                                                  &most) == VK_SUCCESS &&
         info.extent.width <= most.maxExtent.width && info.extent.height <= most.maxExtent.height &&
         info.extent.depth <= most.maxExtent.depth && info.mipLevels <= most.maxMipLevels &&
         info.arrayLayers <= most.maxArrayLayers && (info.samples & most.sampleCounts) != 0;
}

// Depths are copied only on a graphics queue, and from whole words.
bool CanCopy(const Job& job, uint32_t index) {
  if (!job.test_case.resources[index].format->is_depth) return true;
  for (const VkBufferImageCopy& region : RegionsOf(job, index)) {
    if (region.bufferOffset % sizeof(uint32_t) != 0) return false;
  }
  return job.physical.can_draw;
}

}  // namespace

std::map<uint32_t, VkImageUsageFlags> ImageUsages(const Job& job) {
  std::map<uint32_t, VkImageUsageFlags> usages;
  for (const Job::UsedDescriptor& descriptor : job.descriptors) {
    if (!IsImage(descriptor.kind)) continue;
    const VkDescriptorType type = DescriptorTypeOf(descriptor);
    usages[descriptor.resource] |=
        type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE      ? VK_IMAGE_USAGE_STORAGE_BIT
        : type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ? VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT
                                                      : VK_IMAGE_USAGE_SAMPLED_BIT;
  }
  if (job.draw == nullptr) return usages;
  for (const Draw::ColorAttachment& attachment : job.draw->attachments) {
    usages[attachment.resource] |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  }
  if (job.draw->depth.attachment) {
    usages[*job.draw->depth.attachment] |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  }
  return usages;
}

VkDescriptorType DescriptorTypeOf(const Job::UsedDescriptor& descriptor) {
  return InputAttachmentIndex(*descriptor.declaration, descriptor)
             ? VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
             : VulkanDescriptorType(descriptor.kind);
}

VkSampleCountFlagBits SampleCountOf(const Job& job, uint32_t resource) {
  return job.ShapeOfResource(resource).is_multisampled
             ? static_cast<VkSampleCountFlagBits>(job.test_case.resources[resource].samples)
             : VK_SAMPLE_COUNT_1_BIT;
}

absl::Status CheckImages(const Job& job) {
  for (const auto& [index, usage] : ImageUsages(job)) {
    const Resource& image = job.test_case.resources[index];
    const VkImageCreateInfo info = InfoFor(job, index, usage);
    if (info.samples != VK_SAMPLE_COUNT_1_BIT) MORPH_RETURN_IF_ERROR(CheckMultisampled(job, image));
    if (CanMake(job, info) && CanCopy(job, index)) continue;
    return absl::UnimplementedError(absl::StrCat(
        "the device lacks ", NameOf(*image.format), " for such an image",
        image.levels == 1 ? "" : absl::StrCat(" of ", image.levels, " levels"),
        info.samples == VK_SAMPLE_COUNT_1_BIT ? ""
                                              : absl::StrCat(" of ", image.samples, " samples")));
  }
  return absl::OkStatus();
}

absl::Status CreateImage(Job& job, uint32_t index, VkImageUsageFlags usage, DeviceResource& made) {
  const VkImageCreateInfo info = InfoFor(job, index, usage);
  MORPH_VK_CREATE(job, Image, info, made.image);
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(job.device, made.image, &requirements);
  MORPH_ASSIGN_OR_RETURN(VkDeviceMemory memory, Allocate(job, requirements, 0));
  MORPH_VK_CALL(vkBindImageMemory, job.device, made.image, memory, 0);
  const VkImageViewCreateInfo view = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .image = made.image,
      .viewType = ViewType(job.ShapeOfResource(index)),
      .format = info.format,
      .subresourceRange = Whole(AspectOf(job.test_case.resources[index]))};
  MORPH_VK_CREATE(job, ImageView, view, made.view);
  return absl::OkStatus();
}

absl::Status CreateSampler(Job& job, const Sampler& sampler, VkSampler& made) {
  const VkFilter filter =
      sampler.filter == Sampler::Filter::kLinear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  const VkSamplerCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .magFilter = filter,
      .minFilter = filter,
      .mipmapMode = VK_SAMPLER_MIPMAP_MODE_NEAREST,
      .addressModeU = AddressMode(sampler.address_u),
      .addressModeV = AddressMode(sampler.address_v),
      .addressModeW = AddressMode(sampler.address_w),
      .compareEnable = sampler.compare.has_value(),
      .compareOp = static_cast<VkCompareOp>(sampler.compare.value_or(CompareOp::kNever)),
      .minLod = sampler.normalized_coordinates ? sampler.min_lod : 0,
      .maxLod = sampler.normalized_coordinates ? sampler.max_lod : 0,
      .borderColor = static_cast<VkBorderColor>(sampler.border),
      .unnormalizedCoordinates = !sampler.normalized_coordinates};
  MORPH_VK_CREATE(job, Sampler, info, made);
  return absl::OkStatus();
}

absl::Status RecordUploads(VkCommandBuffer commands, Job& job,
                           const std::vector<DeviceResource>& resources) {
  for (uint32_t index = 0; index < resources.size(); ++index) {
    const DeviceResource& resource = resources[index];
    if (resource.image == VK_NULL_HANDLE) continue;
    const Resource& image = job.test_case.resources[index];
    const bool has_stencil = image.format->packing == Format::Packing::kD24UnormS8Uint;
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = resource.image,
        .subresourceRange =
            Whole(AspectOf(image) | (has_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0))};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                         &barrier);
    if (job.ShapeOfResource(index).is_multisampled) {
      MORPH_RETURN_IF_ERROR(RecordSampleCopy(commands, job, image, resource, Towards::kImage));
      continue;
    }
    const std::vector<VkBufferImageCopy> regions = RegionsOf(job, index);
    vkCmdCopyBufferToImage(commands, resource.buffer, resource.image, VK_IMAGE_LAYOUT_GENERAL,
                           regions.size(), regions.data());
  }
  return absl::OkStatus();
}

absl::Status RecordDownloads(VkCommandBuffer commands, Job& job,
                             const std::vector<DeviceResource>& resources) {
  for (uint32_t index = 0; index < resources.size(); ++index) {
    const DeviceResource& resource = resources[index];
    if (resource.image == VK_NULL_HANDLE) continue;
    if (!job.ShapeOfResource(index).is_multisampled) {
      const std::vector<VkBufferImageCopy> regions = RegionsOf(job, index);
      vkCmdCopyImageToBuffer(commands, resource.image, VK_IMAGE_LAYOUT_GENERAL, resource.buffer,
                             regions.size(), regions.data());
    } else if (IsWritable(job.test_case, index)) {
      MORPH_RETURN_IF_ERROR(RecordSampleCopy(commands, job, job.test_case.resources[index],
                                             resource, Towards::kBuffer));
    }
  }
  return absl::OkStatus();
}

void RestoreUnusedBits(const Resource& resource, Bytes& downloaded) {
  if (!resource.format || !resource.format->is_depth || !IsPacked(*resource.format)) return;
  for (size_t top = 3; top < downloaded.size(); top += sizeof(uint32_t)) {
    downloaded[top] = resource.bytes[top];
  }
}

}  // namespace morph::vulkan
