#include "execution/vulkan/server.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "execution/case_check.h"
#include "execution/vulkan/channel.h"
#include "execution/vulkan/job.h"
#include "execution/vulkan/messages.h"
#include "execution/vulkan/physical_device.h"

namespace morph::vulkan {
namespace {

// Keeps its logical device for as long as cases need the same extensions.
class Driver {
 public:
  explicit Driver(const PhysicalDevice& physical) : physical_(physical) {}

  absl::StatusOr<std::vector<Bytes>> Run(const TestCase& test_case) {
    MORPH_ASSIGN_OR_RETURN(const std::vector<ShaderInterface> interfaces, CheckCase(test_case));
    Extensions needed;
    for (const ShaderInterface& interface : interfaces) {
      MORPH_RETURN_IF_ERROR(physical_.AddExtensionsFor(*interface.module, needed));
    }
    Job job(physical_, test_case, interfaces);
    MORPH_RETURN_IF_ERROR(CheckLimits(job));
    if (device_ == VK_NULL_HANDLE || needed != extensions_) {
      vkDestroyDevice(std::exchange(device_, VK_NULL_HANDLE), nullptr);
      const absl::StatusOr<VkDevice> device = physical_.CreateDevice(needed);
      // No shader is involved yet, so no compiler is to blame.
      if (!device.ok()) return absl::UnimplementedError(device.status().message());
      device_ = *device;
      extensions_ = needed;
    }
    job.device = device_;
    return Submit(job);
  }

 private:
  const PhysicalDevice& physical_;
  VkDevice device_ = VK_NULL_HANDLE;
  Extensions extensions_;
};

Reply ReplyFor(absl::StatusOr<std::vector<Bytes>> result) {
  if (result.ok()) return {.resources = *std::move(result)};
  const absl::Status& status = result.status();
  Reply reply = {OutcomeOf(status).kind, std::string(status.message())};
  if (absl::IsAborted(status)) reply.kind = Outcome::Kind::kCrashed;
  if (absl::IsInternal(status)) reply.kind = Outcome::Kind::kRejected;
  return reply;
}

Greeting GreetingFor(const absl::StatusOr<PhysicalDevice>& device) {
  if (!device.ok()) return {.error = std::string(device.status().message())};
  return {.device_name = device->properties.deviceName,
          .driver = absl::StrCat(device->properties_1_2.driverName, " ",
                                 device->properties_1_2.driverInfo),
          .is_vulkan_1_4 = device->version >= VK_API_VERSION_1_4,
          .has_scalar_block_layout = device->features_1_2.scalarBlockLayout == VK_TRUE,
          .freedoms = device->freedoms()};
}

}  // namespace

void ServeDriver(int socket) {
  absl::StatusOr<std::string> request = Receive(socket);
  if (!request.ok()) return;
  const absl::StatusOr<PhysicalDevice> physical = PhysicalDevice::Find(*request);
  if (!Send(socket, Pack(GreetingFor(physical))).ok() || !physical.ok()) return;
  Driver driver(*physical);
  while ((request = Receive(socket)).ok()) {
    const std::optional<TestCase> test_case = Unpack<TestCase>(std::exchange(*request, {}));
    if (!test_case || !Send(socket, Pack(ReplyFor(driver.Run(*test_case)))).ok()) return;
  }
}

}  // namespace morph::vulkan
