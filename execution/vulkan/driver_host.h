#ifndef EXECUTION_VULKAN_DRIVER_HOST_H_
#define EXECUTION_VULKAN_DRIVER_HOST_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "execution/process/child.h"
#include "proto/driver.pb.h"

namespace morph::vulkan {

inline constexpr Limits kStartLimits = {.time = absl::Minutes(2)};

struct Answer {
  // A message of proto/driver.proto.
  std::string bytes;
  // What the driver printed since the request, on new lines, or nothing.
  std::string printed;
};

// Keeps one driver's process at a time, on this machine or behind a prefix.
class DriverHost {
 public:
  DriverHost() = default;
  DriverHost(const DriverHost&) = delete;
  virtual ~DriverHost() = default;

  // Replaces the process. The answer is a DriverGreeting.
  virtual absl::StatusOr<Answer> Start(const proto::DriverChoice& choice) = 0;
  // After an error there is no process. The error is DeadlineExceeded if the process broke a limit,
  // and Aborted if it died. Any other error is not the driver's.
  virtual absl::StatusOr<Answer> Ask(std::string_view request, const Limits& limits) = 0;
  virtual void Stop() = 0;
};

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_DRIVER_HOST_H_
