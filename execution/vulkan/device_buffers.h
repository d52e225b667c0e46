// The buffers that shaders reach by their addresses.

#ifndef EXECUTION_VULKAN_DEVICE_BUFFERS_H_
#define EXECUTION_VULKAN_DEVICE_BUFFERS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "execution/vulkan/job.h"
#include "execution/vulkan/resources.h"

namespace morph::vulkan {

// Some mapped bytes of a buffer that has an address.
struct AddressedMemory {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  VkDeviceAddress address = 0;
  uint8_t* mapped = nullptr;
};

// Its address is a multiple of `alignment`, which is a power of two.
absl::StatusOr<AddressedMemory> CreateAddressedMemory(Job& job, VkDeviceSize size,
                                                      VkDeviceSize alignment,
                                                      VkBufferUsageFlags usage);

// Gives the case's device buffers their memory, and puts the driver's addresses wherever the case
// says that it holds one.
absl::Status PlaceDeviceBuffers(Job& job, std::vector<DeviceResource>& resources);

// Puts the case's own addresses back in those places of the results.
void RestoreAddresses(const Job& job, const std::vector<DeviceResource>& resources,
                      std::vector<Bytes>& results);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_DEVICE_BUFFERS_H_
