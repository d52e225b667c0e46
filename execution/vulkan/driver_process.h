#ifndef EXECUTION_VULKAN_DRIVER_PROCESS_H_
#define EXECUTION_VULKAN_DRIVER_PROCESS_H_

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "execution/process/child.h"

namespace morph::vulkan {

// A child that runs ServeDriver. It is this very program started again, which turns into the server
// before main(), so there is no second binary to install, and starting one is safe among threads.
class DriverProcess {
 public:
  // These variables replace those of the same names in the child's environment.
  static absl::StatusOr<std::unique_ptr<DriverProcess>> Start(
      std::map<std::string, std::string> variables);
  DriverProcess(const DriverProcess&) = delete;
  ~DriverProcess();

  // After an error the child is dead. The error is DeadlineExceeded if it broke a limit, and else
  // says how it died.
  absl::StatusOr<std::string> Ask(std::string_view request, const Limits& limits);

  // What it printed since the latest request, on new lines, or nothing.
  std::string Output() const;

 private:
  DriverProcess() = default;

  int socket_ = -1;
  std::unique_ptr<Child> child_;
};

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_DRIVER_PROCESS_H_
