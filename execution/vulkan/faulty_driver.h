#ifndef EXECUTION_VULKAN_FAULTY_DRIVER_H_
#define EXECUTION_VULKAN_FAULTY_DRIVER_H_

#include <cstdint>

namespace morph::vulkan {

// From the root of a test's files.
inline constexpr char kFaultyDriver[] = "execution/vulkan/faulty_driver.json";

enum class Fault : uint32_t {
  kNone,
  kCrash,
  kHang,
  kReject,
  kLoseDevice,
  kCrashNextTime,
  kRejectAsOutOfMemory,
  // It first prints the variables that have CACHE in them, to its standard output.
  kRejectAndPrintCaches,
};

// Holds a Fault's number. Every module that has an OpCopyMemory then sets that fault off.
inline constexpr char kFaultVariable[] = "FAULTY_DRIVER_FAULT";
// Names a file, to which each loss of the device adds a byte.
inline constexpr char kLossesVariable[] = "FAULTY_DRIVER_LOSSES";
// If it is set too, no device can be made once that file exists.
inline constexpr char kStaysLostVariable[] = "FAULTY_DRIVER_STAYS_LOST";
// Names a file, to which each submission to a queue adds a byte.
inline constexpr char kSubmissionsVariable[] = "FAULTY_DRIVER_SUBMISSIONS";
// The same for each compute pipeline that is made.
inline constexpr char kCompilationsVariable[] = "FAULTY_DRIVER_COMPILATIONS";

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_FAULTY_DRIVER_H_
