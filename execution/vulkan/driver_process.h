#ifndef EXECUTION_VULKAN_DRIVER_PROCESS_H_
#define EXECUTION_VULKAN_DRIVER_PROCESS_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "execution/process/child.h"
#include "execution/vulkan/driver_host.h"

namespace morph::vulkan {

// A child that runs ServeDriver. It is this very program started again, which turns into the server
// before main(), so there is no second binary to install, and starting one is safe among threads.
class DriverProcess final : public DriverHost {
 public:
  ~DriverProcess() override { Stop(); }

  absl::StatusOr<Answer> Start(const proto::DriverChoice& choice) override;
  absl::StatusOr<Answer> Ask(std::string_view request, const Limits& limits) override;
  void Stop() override;

 private:
  std::string Printed() const;

  int socket_ = -1;
  std::unique_ptr<Child> child_;
};

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_DRIVER_PROCESS_H_
