#ifndef EXECUTION_VULKAN_RESOURCES_H_
#define EXECUTION_VULKAN_RESOURCES_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "execution/vulkan/job.h"
#include "vulkan/vulkan_core.h"

namespace morph::vulkan {

// All null if the job does not use the resource. An image is copied from its buffer and back.
struct DeviceResource {
  VkBuffer buffer = VK_NULL_HANDLE;
  uint8_t* mapped = nullptr;
  VkImage image = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
  // Of a device buffer, which lies inside a VkBuffer that it shares with the others.
  VkDeviceAddress address = 0;
};

// Memory that lasts as long as the job.
absl::StatusOr<VkDeviceMemory> Allocate(Job& job, const VkMemoryRequirements& requirements,
                                        VkMemoryPropertyFlags flags, const void* next = nullptr);

// It is mapped, and holds the bytes.
absl::Status CreateBuffer(Job& job, const Bytes& bytes, VkBufferUsageFlags usage,
                          DeviceResource& made);

// One for each of the case's resources, whose buffers hold their first contents.
absl::StatusOr<std::vector<DeviceResource>> CreateResources(Job& job);

// By set number, with empty sets in the gaps.
absl::StatusOr<std::vector<VkDescriptorSetLayout>> CreateSetLayouts(Job& job);

struct DescriptorSets {
  std::vector<VkDescriptorSetLayout> layouts;
  std::vector<VkDescriptorSet> sets;
};

absl::StatusOr<DescriptorSets> CreateDescriptorSets(Job& job,
                                                    const std::vector<DeviceResource>& resources);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_RESOURCES_H_
