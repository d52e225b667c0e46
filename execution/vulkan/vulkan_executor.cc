#include "execution/vulkan/vulkan_executor.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "execution/case_check.h"
#include "execution/stored_case.h"
#include "execution/vulkan/driver_process.h"
#include "execution/vulkan/manifests.h"
#include "proto/driver.pb.h"

namespace morph {
namespace {

using Kind = Outcome::Kind;

constexpr Limits kStartLimits = {.time = absl::Minutes(2)};

std::map<std::string, std::string> LoaderVariables(const VulkanOptions& options) {
  std::map<std::string, std::string> variables = {
      // Say why a driver does not load.
      {"VK_LOADER_DEBUG", "error"},
      // Overlays and the like would share the blame for a crash.
      {"VK_LOADER_LAYERS_DISABLE", "~implicit~"},
      // A cached shader skips the compiler under test.
      {"MESA_SHADER_CACHE_DISABLE", "true"},
      {"__GL_SHADER_DISK_CACHE", "0"},
  };
  if (!options.icd_file.empty()) {
    variables["VK_DRIVER_FILES"] = options.icd_file;
  } else if (const std::filesystem::path lavapipe = vulkan::LavapipeBesideTheLoader();
             exists(lavapipe)) {
    variables[options.device_name.empty() ? "VK_DRIVER_FILES" : "VK_ADD_DRIVER_FILES"] = lavapipe;
  }
  return variables;
}

// A driver that corrupts its heap may damage the reply.
bool IsIntact(const proto::DriverReply& reply, const TestCase& test_case) {
  if (reply.kind() > static_cast<uint32_t>(Kind::kTimedOut)) return false;
  return static_cast<Kind>(reply.kind()) != Kind::kFinished ||
         std::ranges::equal(reply.resources(), test_case.resources,
                            [](const std::string& after, const Resource& before) {
                              return after.size() == before.bytes.size();
                            });
}

}  // namespace

VulkanExecutor::VulkanExecutor(VulkanOptions options) : options_(std::move(options)) {}

VulkanExecutor::~VulkanExecutor() = default;

absl::StatusOr<std::unique_ptr<VulkanExecutor>> VulkanExecutor::Create(VulkanOptions options) {
  if (options.is_swiftshader) {
    MORPH_ASSIGN_OR_RETURN(options.icd_file, vulkan::FindSwiftShader());
  }
  if (!options.icd_file.empty()) {
    // The loader passes over a file that it cannot read.
    MORPH_RETURN_IF_ERROR(ReadFile(options.icd_file).status());
    options.icd_file = std::filesystem::absolute(options.icd_file);
  }
  std::unique_ptr<VulkanExecutor> executor(new VulkanExecutor(std::move(options)));
  const absl::Status status = executor->Start();
  if (status.ok()) return executor;
  const std::filesystem::path& icd_file = executor->options_.icd_file;
  return icd_file.empty() ? status : FileError(icd_file, status.message());
}

absl::Status VulkanExecutor::Start() {
  MORPH_ASSIGN_OR_RETURN(std::unique_ptr<vulkan::DriverProcess> process,
                         vulkan::DriverProcess::Start(LoaderVariables(options_)));
  MORPH_ASSIGN_OR_RETURN(const std::string answer,
                         process->Ask(options_.device_name, kStartLimits));
  proto::DriverGreeting greeting;
  if (!greeting.ParseFromString(answer)) greeting.set_error("its answer is damaged");
  if (!greeting.error().empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot use the Vulkan driver: ", greeting.error(), process->Output()));
  }
  device_name_ = greeting.device_name();
  driver_ = greeting.driver();
  target_ = {.env = greeting.is_vulkan_1_4() ? SPV_ENV_VULKAN_1_4 : SPV_ENV_VULKAN_1_3,
             .scalar_block_layout = greeting.has_scalar_block_layout()};
  freedoms_ = {greeting.poisons_negative_remainders(), greeting.may_fault_outside_images(),
               greeting.arranges_subgroups(),          greeting.rounds_in_rasterization(),
               greeting.smallest_subgroup(),           greeting.largest_subgroup()};
  profile_ = greeting.profile();
  process_ = std::move(process);
  process_has_run_a_case_ = false;
  return absl::OkStatus();
}

Outcome VulkanExecutor::Run(const TestCase& test_case) {
  device_state_ = DeviceState::kWorking;
  for (const Shader& shader : test_case.shaders) {
    if (const absl::Status valid = Validate(shader.words, target_); !valid.ok()) {
      return {Kind::kUnsupported,
              absl::StrCat("a module that is not valid for this device: ", valid.message())};
    }
  }
  // The child checks again, but a fault of ours must not first show there, as the driver's.
  if (const absl::Status fits = CheckCase(test_case).status(); !fits.ok()) return OutcomeOf(fits);
  const bool is_reused = process_ != nullptr && process_has_run_a_case_;
  Outcome outcome = RunOnce(test_case);
  const bool has_failed = outcome.kind == Kind::kCrashed || outcome.kind == Kind::kRejected;
  // Losing a device again may freeze the machine again.
  if (!is_reused || !has_failed || device_state_ == DeviceState::kLost) return outcome;
  // An earlier case may have done the damage, so only a fresh process can blame this one.
  Outcome repeated = RunOnce(test_case);
  if (device_state_ != DeviceState::kGone) return repeated;
  device_state_ = DeviceState::kLost;
  return outcome;
}

Outcome VulkanExecutor::RunOnce(const TestCase& test_case) {
  if (process_ == nullptr) {
    if (const absl::Status status = Start(); !status.ok()) {
      device_state_ = DeviceState::kGone;
      return {Kind::kUnsupported, absl::StrCat("the driver does not restart: ", status.message())};
    }
  }
  // It is put back only if all goes well.
  std::unique_ptr<vulkan::DriverProcess> process = std::move(process_);
  process_has_run_a_case_ = true;
  const absl::StatusOr<std::string> answer =
      process->Ask(SerializeCase(test_case), options_.limits);
  if (!answer.ok()) {
    return {absl::IsDeadlineExceeded(answer.status()) ? Kind::kTimedOut : Kind::kCrashed,
            std::string(answer.status().message())};
  }
  proto::DriverReply reply;
  if (!reply.ParseFromString(*answer) || !IsIntact(reply, test_case)) {
    return {Kind::kCrashed, "the driver corrupted its process"};
  }
  if (reply.device_was_lost()) device_state_ = DeviceState::kLost;
  if (reply.device_is_gone()) device_state_ = DeviceState::kGone;
  Outcome outcome = {static_cast<Kind>(reply.kind()), reply.message()};
  if (outcome.kind == Kind::kCrashed || outcome.kind == Kind::kRejected || reply.device_is_gone()) {
    outcome.message += process->Output();
    return outcome;
  }
  for (const std::string& bytes : reply.resources()) {
    outcome.outputs.push_back({Bytes(bytes.begin(), bytes.end())});
  }
  process_ = std::move(process);
  return outcome;
}

}  // namespace morph
