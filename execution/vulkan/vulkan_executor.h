#ifndef EXECUTION_VULKAN_VULKAN_EXECUTOR_H_
#define EXECUTION_VULKAN_VULKAN_EXECUTOR_H_

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/ir/validator.h"
#include "core/semantics/freedoms.h"
#include "execution/outcome.h"
#include "execution/process/child.h"
#include "execution/test_case.h"
#include "proto/profile.pb.h"

namespace morph {

namespace vulkan {
class DriverHost;
}

// With neither an ICD file nor a device name, the driver is the build environment's lavapipe or,
// where that is absent, the system's first.
struct VulkanOptions {
  // A driver's JSON manifest.
  std::filesystem::path icd_file = {};
  // Part of a name, in any case. Without an ICD file it is sought among all installed drivers.
  std::string device_name = {};
  // For compiling and running one case.
  Limits limits = {};
  // In place of an ICD file: the one that comes with Chromium.
  bool is_swiftshader = false;
  // Pipelines are made and nothing is submitted, so a case that finishes has no outputs.
  bool compiles_only = false;
  // A line for the shell, such as "ssh lab", behind which the driver runs. The ICD file is then a
  // path on that side.
  std::string prefix = {};
  // Where the prefix is run. By default the current folder.
  std::filesystem::path prefix_directory = {};
};

// Runs cases on a driver in a child process, which is reused until it crashes or hangs. The driver
// sees only cases that fit their shaders and the device; the rest are kBadCase or kUnsupported.
// Use one executor for each thread.
class VulkanExecutor : public Executor {
 public:
  enum class DeviceState {
    kWorking,
    // The case lost it, and was not run a second time.
    kLost,
    // It could not be had, so the case did not run.
    kGone,
    // The connection through the prefix failed, which says nothing of the case or the device.
    kDisconnected,
  };

  // Fails if the driver does not load, or has no such device.
  static absl::StatusOr<std::unique_ptr<VulkanExecutor>> Create(VulkanOptions options = {});
  ~VulkanExecutor() override;

  // If the case is unsupported, its last shader is still compiled where it can be.
  Outcome Run(const TestCase& test_case) override;
  // Makes a pipeline around a shader of any stage, which needs no inputs.
  Outcome Compile(const Shader& shader);

  const std::string& device_name() const { return device_name_; }
  // Its name and version.
  const std::string& driver() const { return driver_; }
  // 2 for Vulkan 1.2.
  uint32_t minor_version() const { return minor_version_; }
  bool compiles_only() const { return options_.compiles_only; }
  const Freedoms& freedoms() const { return freedoms_; }
  // The SPIR-V version, capabilities and extensions that the device takes.
  const proto::Profile& profile() const { return profile_; }
  // As the latest case left it.
  DeviceState device_state() const { return device_state_; }
  void set_limits(const Limits& limits) { options_.limits = limits; }
  // While this is set, a pipeline is kept for later cases that differ only in their data. Clear it
  // before the last of them: all are destroyed after that one, so a crash there is still blamed on
  // their shaders, and a test that is repeated is compiled again.
  void set_keeps_pipelines(bool keeps) { keeps_pipelines_ = keeps; }

 private:
  explicit VulkanExecutor(VulkanOptions options);

  absl::Status Start();
  Outcome RunLoneStage(const TestCase& test_case);
  Outcome RunChecked(const TestCase& test_case);
  Outcome RunOnce(const TestCase& test_case);

  VulkanOptions options_;
  std::string device_name_;
  std::string driver_;
  uint32_t minor_version_ = 0;
  Freedoms freedoms_;
  proto::Profile profile_;
  // What a shader must be valid for.
  Target target_;
  std::unique_ptr<vulkan::DriverHost> host_;
  // False after a failure, until the next case.
  bool has_process_ = false;
  bool process_has_run_a_case_ = false;
  bool keeps_pipelines_ = false;
  // The latest pipeline that Compile has made, since a shader's inputs come in a row.
  std::string compiled_;
  // Likewise, the latest modules that were valid.
  std::array<std::vector<uint32_t>, 4> valid_;
  DeviceState device_state_ = DeviceState::kWorking;
};

}  // namespace morph

#endif  // EXECUTION_VULKAN_VULKAN_EXECUTOR_H_
