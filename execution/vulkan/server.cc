#include "execution/vulkan/server.h"

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "execution/case_check.h"
#include "execution/stored_case.h"
#include "execution/vulkan/channel.h"
#include "execution/vulkan/job.h"
#include "execution/vulkan/physical_device.h"
#include "execution/vulkan/pipeline_store.h"
#include "proto/driver.pb.h"

namespace morph::vulkan {
namespace {

// Keeps its logical device for as long as cases need the same extensions.
class Driver {
 public:
  Driver(const PhysicalDevice& physical, bool compiles_only)
      : physical_(physical), compiles_only_(compiles_only) {}

  absl::StatusOr<std::vector<Bytes>> Run(const TestCase& test_case) {
    MORPH_ASSIGN_OR_RETURN(const std::vector<ShaderInterface> interfaces, CheckCase(test_case));
    Extensions needed;
    for (const ShaderInterface& interface : interfaces) {
      MORPH_RETURN_IF_ERROR(physical_.AddExtensionsFor(*interface.module, needed));
    }
    Job job(physical_, test_case, interfaces);
    MORPH_RETURN_IF_ERROR(CheckLimits(job));
    auto& [kept, extensions] =
        devices_[needed.contains(VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME)];
    if (kept == VK_NULL_HANDLE || needed != extensions) {
      DropPipelines();
      vkDestroyDevice(std::exchange(kept, VK_NULL_HANDLE), nullptr);
      const absl::StatusOr<VkDevice> device = physical_.CreateDevice(needed);
      is_gone_ = absl::IsAborted(device.status());
      // No shader is involved yet, so no compiler is to blame.
      if (!device.ok()) return absl::UnimplementedError(device.status().message());
      kept = *device;
      extensions = needed;
    }
    job.device = kept;
    if (!compiles_only_ && !job.is_only_compiled()) return Submit(job, pipelines_);
    MORPH_RETURN_IF_ERROR(Compile(job));
    return std::vector<Bytes>();
  }

  void DropPipelines() { pipelines_.Clear(); }

  // The physical device is lost, so that no logical one can be made.
  bool is_gone() const { return is_gone_; }

 private:
  const PhysicalDevice& physical_;
  const bool compiles_only_;
  bool is_gone_ = false;
  // The second is for acceleration structures, since building a device's first may take seconds.
  std::array<std::pair<VkDevice, Extensions>, 2> devices_ = {};
  PipelineStore pipelines_;
};

proto::DriverReply ReplyTo(const TestCase& test_case, Driver& driver) {
  absl::StatusOr<std::vector<Bytes>> result = driver.Run(test_case);
  proto::DriverReply reply;
  if (result.ok()) {
    for (Bytes& bytes : *result) {
      const Bytes taken = std::move(bytes);
      reply.add_resources(taken.data(), taken.size());
    }
    return reply;
  }
  const absl::Status& status = result.status();
  const Outcome::Kind kind = absl::IsAborted(status)    ? Outcome::Kind::kCrashed
                             : absl::IsInternal(status) ? Outcome::Kind::kRejected
                                                        : OutcomeOf(status).kind;
  reply.set_kind(static_cast<uint32_t>(kind));
  reply.set_message(status.message());
  reply.set_device_was_lost(absl::IsAborted(status));
  reply.set_device_is_gone(driver.is_gone());
  return reply;
}

proto::DriverGreeting GreetingFor(const absl::StatusOr<PhysicalDevice>& device) {
  proto::DriverGreeting greeting;
  greeting.set_error(device.status().message());
  if (!device.ok()) return greeting;
  greeting.set_device_name(device->properties.deviceName);
  greeting.set_driver(device->driver);
  greeting.set_minor_version(VK_API_VERSION_MINOR(device->version));
  greeting.set_environment(device->environment());
  greeting.set_has_scalar_block_layout(device->has_scalar_block_layout);
  // A new freedom is a compile error here, until it is sent too.
  const auto [poisons, faults, arranges, rounds, smallest, largest] = device->freedoms();
  greeting.set_poisons_negative_remainders(poisons);
  greeting.set_may_fault_outside_images(faults);
  greeting.set_arranges_subgroups(arranges);
  greeting.set_rounds_in_rasterization(rounds);
  greeting.set_smallest_subgroup(smallest);
  greeting.set_largest_subgroup(largest);
  *greeting.mutable_profile() = device->profile();
  return greeting;
}

}  // namespace

void ServeDriver(int socket) {
  absl::StatusOr<std::string> request = Receive(socket);
  proto::DriverChoice choice;
  if (!request.ok() || !choice.ParseFromString(*request)) return;
  const absl::StatusOr<PhysicalDevice> physical = PhysicalDevice::Find(choice.device_name());
  if (!Send(socket, GreetingFor(physical).SerializeAsString()).ok() || !physical.ok()) return;
  Driver driver(*physical, choice.compiles_only());
  while ((request = Receive(socket)).ok()) {
    proto::DriverRequest asked;
    if (!asked.ParseFromString(std::exchange(*request, {}))) return;
    const absl::StatusOr<TestCase> test_case =
        DecodeCase(std::exchange(*asked.mutable_test_case(), {}));
    if (!test_case.ok()) return;
    const proto::DriverReply reply = ReplyTo(*test_case, driver);
    if (!asked.keeps_pipelines()) driver.DropPipelines();
    if (!Send(socket, reply.SerializeAsString()).ok()) return;
  }
}

}  // namespace morph::vulkan
