// A case's device addresses, and what every executor promises of the ones that stand for them.

#ifndef EXECUTION_DEVICE_ADDRESSES_H_
#define EXECUTION_DEVICE_ADDRESSES_H_

#include <cstdint>

#include "absl/status/status.h"
#include "execution/format.h"
#include "execution/test_case.h"

namespace morph {

inline constexpr Format kAddressFormat = ScalarFormat(Format::Kind::kUint, 64);

// On a driver each buffer starts at a multiple of this. All its addresses, and the one past its
// end, have the same upper 32 bits and belong to no other buffer.
inline constexpr uint32_t kDeviceBufferAlignment = 256;

// The buffer that the address lies in or just past, or null.
const Resource* BufferAtAddress(const TestCase& test_case, uint64_t address);

// Whether the buffers' addresses are distinct and of the form that Resource asks for, and the
// places that hold addresses are whole and apart.
absl::Status CheckDeviceAddresses(const TestCase& test_case);

}  // namespace morph

#endif  // EXECUTION_DEVICE_ADDRESSES_H_
