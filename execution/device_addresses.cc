#include "execution/device_addresses.h"

#include <cstdint>
#include <set>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"

namespace morph {
namespace {

absl::Status CheckOffsets(std::string_view name, const Bytes& bytes,
                          const std::set<uint32_t>& offsets) {
  uint64_t end = 0;
  for (uint64_t offset : offsets) {
    if (offset < end || offset % 4 != 0 || offset + sizeof(uint64_t) > bytes.size()) {
      return absl::InvalidArgumentError(
          absl::StrCat("there is no room for an address at byte ", offset, " of ", name));
    }
    end = offset + sizeof(uint64_t);
  }
  return absl::OkStatus();
}

}  // namespace

const Resource* BufferAtAddress(const TestCase& test_case, uint64_t address) {
  for (const Resource& resource : test_case.resources) {
    if (resource.device_address != 0 &&
        address - resource.device_address <= resource.bytes.size()) {
      return &resource;
    }
  }
  return nullptr;
}

absl::Status CheckDeviceAddresses(const TestCase& test_case) {
  std::set<uint64_t> taken;
  for (const Resource& resource : test_case.resources) {
    MORPH_RETURN_IF_ERROR(CheckOffsets(resource.name, resource.bytes, resource.address_offsets));
    if (resource.format && (resource.device_address != 0 || !resource.address_offsets.empty())) {
      return absl::InvalidArgumentError(
          absl::StrCat("'", resource.name, "' has texels, and so can have no device addresses"));
    }
    const uint64_t address = resource.device_address;
    if (address == 0) continue;
    if (address % kDeviceAddressStep != 0 || address / kDeviceAddressStep > kMostDeviceBuffers ||
        !taken.insert(address).second) {
      return absl::InvalidArgumentError(
          absl::StrCat("'", resource.name, "' has no valid device address of its own"));
    }
  }
  return CheckOffsets("the push constants", test_case.push_constants,
                      test_case.push_constant_address_offsets);
}

}  // namespace morph
