#ifndef EXECUTION_VULKAN_FAULTY_DRIVER_H_
#define EXECUTION_VULKAN_FAULTY_DRIVER_H_

#include <cstdint>

namespace morph::vulkan {

// From the root of a test's files.
inline constexpr char kFaultyDriver[] = "execution/vulkan/faulty_driver.json";

enum class Fault : uint32_t { kNone, kCrash, kHang, kReject, kLoseDevice, kCrashNextTime };

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_FAULTY_DRIVER_H_
