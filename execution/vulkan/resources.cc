#include "execution/vulkan/resources.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include "absl/status/status.h"
#include "execution/vulkan/acceleration_structures.h"
#include "execution/vulkan/device_buffers.h"
#include "execution/vulkan/enums.h"
#include "execution/vulkan/images.h"

namespace morph::vulkan {
namespace {

using Kind = Descriptor::Kind;

struct Usage {
  VkBufferUsageFlags buffer = 0;
  VkImageUsageFlags image = 0;
};

Usage UsageOf(Kind kind) {
  switch (kind) {
    case Kind::kUniformBuffer:
      return {.buffer = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT};
    case Kind::kStorageBuffer:
      return {.buffer = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    case Kind::kUniformTexelBuffer:
      return {.buffer = VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT};
    case Kind::kStorageTexelBuffer:
      return {.buffer = VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT};
    case Kind::kSampledImage:
    case Kind::kCombinedImageSampler:
    case Kind::kStorageImage:
    case Kind::kSampler:
      return {};
  }
}

absl::Status WriteDescriptor(Job& job, const Job::UsedDescriptor& descriptor, VkDescriptorSet set,
                             const std::vector<DeviceResource>& resources) {
  const Kind kind = descriptor.kind;
  const DeviceResource resource =
      kind == Kind::kSampler ? DeviceResource() : resources[descriptor.resource];
  const VkDescriptorBufferInfo buffer = {resource.buffer, descriptor.offset,
                                         descriptor.range != 0 ? descriptor.range : VK_WHOLE_SIZE};
  VkDescriptorImageInfo image = {VK_NULL_HANDLE, resource.view, VK_IMAGE_LAYOUT_GENERAL};
  if (kind == Kind::kSampler || kind == Kind::kCombinedImageSampler) {
    MORPH_RETURN_IF_ERROR(CreateSampler(job, descriptor.sampler, image.sampler));
  }
  VkBufferView texels = VK_NULL_HANDLE;
  if (kind == Kind::kUniformTexelBuffer || kind == Kind::kStorageTexelBuffer) {
    const VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = buffer.buffer,
        .format = VulkanFormat(*job.test_case.resources[descriptor.resource].format),
        .offset = buffer.offset,
        .range = buffer.range};
    MORPH_VK_CREATE(job, BufferView, info, texels);
  }
  // Vulkan reads only the pointer that suits the type.
  const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = set,
                                      .dstBinding = descriptor.binding,
                                      .dstArrayElement = descriptor.array_element,
                                      .descriptorCount = 1,
                                      .descriptorType = DescriptorTypeOf(descriptor),
                                      .pImageInfo = &image,
                                      .pBufferInfo = &buffer,
                                      .pTexelBufferView = &texels};
  vkUpdateDescriptorSets(job.device, 1, &write, 0, nullptr);
  return absl::OkStatus();
}

absl::Status CreateSetLayout(Job& job, uint32_t set, VkDescriptorSetLayout& made) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const Job::UsedDescriptor& descriptor : job.descriptors) {
    if (descriptor.set != set) continue;
    const auto found =
        std::ranges::find(bindings, descriptor.binding, &VkDescriptorSetLayoutBinding::binding);
    if (found != bindings.end()) {
      ++found->descriptorCount;
    } else {
      bindings.push_back({descriptor.binding, DescriptorTypeOf(descriptor), 1, descriptor.stages});
    }
  }
  for (const SceneBinding& scene : SceneBindings(job)) {
    if (scene.set == set) bindings.push_back(scene.layout);
  }
  const VkDescriptorSetLayoutCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = static_cast<uint32_t>(bindings.size()),
      .pBindings = bindings.data()};
  MORPH_VK_CREATE(job, DescriptorSetLayout, info, made);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<VkDeviceMemory> Allocate(Job& job, const VkMemoryRequirements& requirements,
                                        VkMemoryPropertyFlags flags, const void* next) {
  const VkPhysicalDeviceMemoryProperties& memory = job.physical.memory;
  for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
    if ((requirements.memoryTypeBits >> i & 1) == 0 ||
        (memory.memoryTypes[i].propertyFlags & flags) != flags) {
      continue;
    }
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next,
                                       requirements.size, i};
    VkDeviceMemory allocation = VK_NULL_HANDLE;
    MORPH_VK_CALL(vkAllocateMemory, job.device, &info, nullptr, &allocation);
    job.Own(allocation, vkFreeMemory);
    return allocation;
  }
  return absl::UnimplementedError("the device has no memory of a suitable type");
}

absl::Status CreateBuffer(Job& job, const Bytes& bytes, VkBufferUsageFlags usage,
                          DeviceResource& made) {
  const VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = bytes.size(),
      .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  MORPH_VK_CREATE(job, Buffer, info, made.buffer);
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(job.device, made.buffer, &requirements);
  const VkMemoryAllocateFlagsInfo with_address = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                  nullptr, VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const bool has_address = usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  MORPH_ASSIGN_OR_RETURN(VkDeviceMemory memory, Allocate(job, requirements,
                                                         VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                                                         has_address ? &with_address : nullptr));
  MORPH_VK_CALL(vkBindBufferMemory, job.device, made.buffer, memory, 0);
  void* mapped = nullptr;
  MORPH_VK_CALL(vkMapMemory, job.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped);
  // Lavapipe reports success when it is out of memory.
  if (mapped == nullptr || mapped == MAP_FAILED) {
    return StatusOf(VK_ERROR_OUT_OF_HOST_MEMORY, "vkMapMemory");
  }
  made.mapped = static_cast<uint8_t*>(mapped);
  std::ranges::copy(bytes, made.mapped);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<DeviceResource>> CreateResources(Job& job) {
  std::map<uint32_t, Usage> usages;
  for (const Descriptor& descriptor : job.descriptors) {
    if (descriptor.kind == Kind::kSampler) continue;
    usages[descriptor.resource].buffer |= UsageOf(descriptor.kind).buffer;
  }
  for (const Draw::Attribute& attribute : job.attributes) {
    usages[attribute.resource].buffer |= VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
  }
  for (const auto& [index, usage] : ImageUsages(job)) {
    usages[index].image = usage;
    // A shader moves the texels of a multisampled image.
    if (job.ShapeOfResource(index).is_multisampled) {
      usages[index].buffer |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    }
  }
  std::vector<DeviceResource> made(job.test_case.resources.size());
  for (const auto& [index, usage] : usages) {
    const Resource& resource = job.test_case.resources[index];
    MORPH_RETURN_IF_ERROR(CreateBuffer(job, resource.bytes, usage.buffer, made[index]));
    if (usage.image != 0) MORPH_RETURN_IF_ERROR(CreateImage(job, index, usage.image, made[index]));
  }
  MORPH_RETURN_IF_ERROR(PlaceDeviceBuffers(job, made));
  return made;
}

absl::StatusOr<std::vector<VkDescriptorSetLayout>> CreateSetLayouts(Job& job) {
  uint32_t count = 0;
  for (const Descriptor& descriptor : job.descriptors) count = std::max(count, descriptor.set + 1);
  for (const SceneBinding& scene : SceneBindings(job)) count = std::max(count, scene.set + 1);
  std::vector<VkDescriptorSetLayout> layouts(count);
  for (uint32_t set = 0; set < layouts.size(); ++set) {
    MORPH_RETURN_IF_ERROR(CreateSetLayout(job, set, layouts[set]));
  }
  return layouts;
}

absl::StatusOr<DescriptorSets> CreateDescriptorSets(Job& job,
                                                    const std::vector<DeviceResource>& resources) {
  DescriptorSets made;
  MORPH_ASSIGN_OR_RETURN(made.layouts, CreateSetLayouts(job));
  if (made.layouts.empty()) return made;
  const uint32_t count = made.layouts.size();
  made.sets.resize(count);
  std::vector<VkDescriptorPoolSize> sizes;
  sizes.reserve(job.descriptors.size());
  for (const Job::UsedDescriptor& descriptor : job.descriptors) {
    sizes.push_back({DescriptorTypeOf(descriptor), 1});
  }
  for (const SceneBinding& scene : SceneBindings(job)) {
    sizes.push_back({scene.layout.descriptorType, scene.layout.descriptorCount});
  }
  const VkDescriptorPoolCreateInfo pool_info = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
      .maxSets = count,
      .poolSizeCount = static_cast<uint32_t>(sizes.size()),
      .pPoolSizes = sizes.data()};
  VkDescriptorPool pool = VK_NULL_HANDLE;
  MORPH_VK_CREATE(job, DescriptorPool, pool_info, pool);
  const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                            pool, count, made.layouts.data()};
  MORPH_VK_CALL(vkAllocateDescriptorSets, job.device, &info, made.sets.data());
  for (const Job::UsedDescriptor& descriptor : job.descriptors) {
    MORPH_RETURN_IF_ERROR(WriteDescriptor(job, descriptor, made.sets[descriptor.set], resources));
  }
  return made;
}

}  // namespace morph::vulkan
