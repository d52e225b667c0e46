#include "execution/vulkan/device_buffers.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <set>
#include <vector>

#include "absl/status/status.h"
#include "execution/device_addresses.h"

namespace morph::vulkan {
namespace {

uint64_t RoundUp(uint64_t number, uint64_t multiple) {
  return (number + multiple - 1) / multiple * multiple;
}

// The address past its end is its own too.
uint64_t RoomFor(const Resource& resource) {
  return resource.device_address != 0 ? RoundUp(resource.bytes.size() + 1, kDeviceBufferAlignment)
                                      : 0;
}

// Without the capability a shader can only compare addresses, for which ours do as well.
bool FollowsAddresses(const ShaderInterface& interface) {
  return interface.module->Has(spv::Capability::PhysicalStorageBufferAddresses);
}

void Translate(const TestCase& test_case, const std::vector<DeviceResource>& resources,
               const std::set<uint32_t>& offsets, absl::Span<uint8_t> bytes) {
  for (uint32_t offset : offsets) {
    uint64_t address = 0;
    if (offset + sizeof(address) > bytes.size()) break;
    std::memcpy(&address, &bytes[offset], sizeof(address));
    const Resource* buffer = BufferAtAddress(test_case, address);
    if (buffer == nullptr) continue;
    address += resources[buffer - test_case.resources.data()].address - buffer->device_address;
    std::memcpy(&bytes[offset], &address, sizeof(address));
  }
}

}  // namespace

absl::StatusOr<AddressedMemory> CreateAddressedMemory(Job& job, VkDeviceSize size,
                                                      VkDeviceSize alignment,
                                                      VkBufferUsageFlags usage) {
  const auto get_address = reinterpret_cast<PFN_vkGetBufferDeviceAddress>(vkGetDeviceProcAddr(
      job.device, job.physical.version >= VK_API_VERSION_1_2 ? "vkGetBufferDeviceAddress"
                                                             : "vkGetBufferDeviceAddressKHR"));
  if (get_address == nullptr) {
    return absl::UnimplementedError("the device lacks VK_KHR_buffer_device_address");
  }
  DeviceResource made;
  MORPH_RETURN_IF_ERROR(CreateBuffer(job, Bytes(size + alignment),
                                     usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, made));
  const VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                          made.buffer};
  const VkDeviceAddress start = get_address(job.device, &info);
  const VkDeviceSize offset = RoundUp(start, alignment) - start;
  return AddressedMemory{made.buffer, offset, start + offset, made.mapped + offset};
}

absl::Status PlaceDeviceBuffers(Job& job, std::vector<DeviceResource>& resources) {
  const TestCase& test_case = job.test_case;
  uint64_t size = 0;
  for (const Resource& resource : test_case.resources) size += RoomFor(resource);
  if (size == 0 || std::ranges::none_of(job.interfaces, FollowsAddresses)) return absl::OkStatus();

  // With twice the room, they can all lie on one side of a multiple of 2^32.
  MORPH_ASSIGN_OR_RETURN(const AddressedMemory memory,
                         CreateAddressedMemory(job, 2 * size, kDeviceBufferAlignment,
                                               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
  const uint64_t to_boundary = RoundUp(memory.address, uint64_t{1} << 32) - memory.address;
  uint64_t offset = to_boundary < size ? to_boundary : 0;
  for (size_t i = 0; i < resources.size(); ++i) {
    const Resource& resource = test_case.resources[i];
    if (resource.device_address == 0) continue;
    resources[i].mapped = memory.mapped + offset;
    resources[i].address = memory.address + offset;
    std::ranges::copy(resource.bytes, resources[i].mapped);
    offset += RoomFor(resource);
  }
  for (size_t i = 0; i < resources.size(); ++i) {
    const Resource& resource = test_case.resources[i];
    if (resources[i].mapped == nullptr) continue;
    Translate(test_case, resources, resource.address_offsets,
              {resources[i].mapped, resource.bytes.size()});
  }
  Translate(test_case, resources, test_case.push_constant_address_offsets,
            absl::MakeSpan(job.push_constants));
  return absl::OkStatus();
}

void RestoreAddresses(const Job& job, const std::vector<DeviceResource>& resources,
                      std::vector<Bytes>& results) {
  const std::vector<Resource>& given = job.test_case.resources;
  for (size_t holder = 0; holder < resources.size(); ++holder) {
    if (resources[holder].mapped == nullptr) continue;
    for (uint32_t offset : given[holder].address_offsets) {
      const uint64_t address = LoadComponent(kAddressFormat, results[holder], offset);
      for (size_t i = 0; i < resources.size(); ++i) {
        const uint64_t within = address - resources[i].address;
        if (resources[i].address == 0 || within > given[i].bytes.size()) continue;
        StoreComponent(kAddressFormat, given[i].device_address + within, results[holder], offset);
        break;
      }
    }
  }
}

}  // namespace morph::vulkan
