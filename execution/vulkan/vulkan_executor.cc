#include "execution/vulkan/vulkan_executor.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <variant>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "execution/case_check.h"
#include "execution/harness/harness.h"
#include "execution/stored_case.h"
#include "execution/vulkan/driver_process.h"
#include "execution/vulkan/relay.h"
#include "proto/driver.pb.h"

namespace morph {
namespace {

using Kind = Outcome::Kind;

// A driver that corrupts its heap may damage the reply.
bool IsIntact(const proto::DriverReply& reply, const TestCase& test_case, bool compiles_only) {
  if (reply.kind() > static_cast<uint32_t>(Kind::kTimedOut)) return false;
  return static_cast<Kind>(reply.kind()) != Kind::kFinished || compiles_only ||
         std::ranges::equal(reply.resources(), test_case.resources,
                            [](const std::string& after, const Resource& before) {
                              return after.size() == before.bytes.size();
                            });
}

// To build its first scene, a driver compiles shaders of its own, which must not look like a hang.
Limits WithTimeForScene(Limits limits, const TestCase& test_case) {
  const auto has_scene = [](const Shader& shader) {
    constexpr uint32_t kType = 2 << 16 | static_cast<uint32_t>(Op::OpTypeAccelerationStructureKHR);
    return std::ranges::count(shader.words, kType) != 0;
  };
  if (std::ranges::any_of(test_case.shaders, has_scene)) limits.time += absl::Seconds(60);
  return limits;
}

bool HasFailed(const Outcome& outcome) {
  return outcome.kind == Kind::kCrashed || outcome.kind == Kind::kRejected ||
         outcome.kind == Kind::kTimedOut;
}

}  // namespace

VulkanExecutor::VulkanExecutor(VulkanOptions options) : options_(std::move(options)) {}

VulkanExecutor::~VulkanExecutor() = default;

absl::StatusOr<std::unique_ptr<VulkanExecutor>> VulkanExecutor::Create(VulkanOptions options) {
  std::unique_ptr<VulkanExecutor> executor(new VulkanExecutor(std::move(options)));
  std::filesystem::path& icd_file = executor->options_.icd_file;
  if (const std::string& prefix = executor->options_.prefix; !prefix.empty()) {
    MORPH_ASSIGN_OR_RETURN(executor->host_,
                           vulkan::HostBehind(prefix, executor->options_.prefix_directory));
  } else {
    executor->host_ = std::make_unique<vulkan::DriverProcess>();
    if (!icd_file.empty()) {
      MORPH_RETURN_IF_ERROR(ReadFile(icd_file).status());
      icd_file = std::filesystem::absolute(icd_file);
    }
  }
  const absl::Status status = executor->Start();
  if (status.ok()) return executor;
  return icd_file.empty() || !executor->options_.prefix.empty()
             ? status
             : FileError(icd_file, status.message());
}

absl::Status VulkanExecutor::Start() {
  proto::DriverChoice choice;
  choice.set_icd_file(options_.icd_file.string());
  choice.set_is_swiftshader(options_.is_swiftshader);
  choice.set_device_name(options_.device_name);
  choice.set_compiles_only(options_.compiles_only);
  MORPH_ASSIGN_OR_RETURN(const vulkan::Answer answer, host_->Start(choice));
  proto::DriverGreeting greeting;
  if (!greeting.ParseFromString(answer.bytes)) greeting.set_error("its answer is damaged");
  if (!greeting.error().empty()) {
    host_->Stop();
    return absl::InvalidArgumentError(
        absl::StrCat("cannot use the Vulkan driver: ", greeting.error(), answer.printed));
  }
  device_name_ = greeting.device_name();
  driver_ = greeting.driver();
  minor_version_ = greeting.minor_version();
  target_ = {.env = static_cast<spv_target_env>(greeting.environment()),
             .scalar_block_layout = greeting.has_scalar_block_layout()};
  freedoms_ = {greeting.poisons_negative_remainders(), greeting.may_fault_outside_images(),
               greeting.arranges_subgroups(),          greeting.rounds_in_rasterization(),
               greeting.smallest_subgroup(),           greeting.largest_subgroup()};
  profile_ = greeting.profile();
  has_process_ = true;
  process_has_run_a_case_ = false;
  return absl::OkStatus();
}

Outcome VulkanExecutor::Run(const TestCase& test_case) {
  Outcome outcome = std::holds_alternative<LoneStage>(test_case.work) ? RunLoneStage(test_case)
                                                                      : RunChecked(test_case);
  if (outcome.kind != Kind::kUnsupported || device_state_ != DeviceState::kWorking) return outcome;
  Outcome compiled = Compile(test_case.shaders.back());
  if (HasFailed(compiled) || device_state_ != DeviceState::kWorking) return compiled;
  outcome.was_compiled = compiled.kind == Kind::kFinished;
  return outcome;
}

Outcome VulkanExecutor::Compile(const Shader& shader) {
  device_state_ = DeviceState::kWorking;
  const absl::StatusOr<TestCase> pipeline = PipelineToCompile(shader);
  if (!pipeline.ok()) return OutcomeOf(pipeline.status());
  std::string stored = SerializeCase(*pipeline);
  if (stored == compiled_) return {};
  Outcome outcome = RunChecked(*pipeline);
  if (outcome.kind == Kind::kFinished) compiled_ = std::move(stored);
  return outcome;
}

// A harness changes the shader, so the driver first compiles it as it is.
Outcome VulkanExecutor::RunLoneStage(const TestCase& test_case) {
  device_state_ = DeviceState::kWorking;
  const absl::StatusOr<Harness> harness = Harness::Around(test_case);
  if (!harness.ok() && OutcomeOf(harness.status()).kind == Kind::kBadCase) {
    return OutcomeOf(harness.status());
  }
  Outcome compiled = Compile(test_case.shaders[0]);
  if (compiled.kind != Kind::kFinished || compiles_only()) return compiled;
  if (!harness.ok()) return OutcomeOf(harness.status());
  return harness->Unpack(RunChecked(harness->test_case()));
}

Outcome VulkanExecutor::RunChecked(const TestCase& test_case) {
  device_state_ = DeviceState::kWorking;
  for (const Shader& shader : test_case.shaders) {
    if (!shader.words.empty() && std::ranges::count(valid_, shader.words) != 0) continue;
    if (const absl::Status valid = Validate(shader.words, target_); !valid.ok()) {
      return {Kind::kUnsupported,
              absl::StrCat("a module that is not valid for this device: ", valid.message())};
    }
    std::shift_right(valid_.begin(), valid_.end(), 1);
    valid_[0] = shader.words;
  }
  // The child checks again, but a fault of ours must not first show there, as the driver's.
  if (const absl::Status fits = CheckCase(test_case).status(); !fits.ok()) return OutcomeOf(fits);
  const bool is_reused = has_process_ && process_has_run_a_case_;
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
  if (const absl::Status status = has_process_ ? absl::OkStatus() : Start(); !status.ok()) {
    device_state_ = absl::IsUnavailable(status) ? DeviceState::kDisconnected : DeviceState::kGone;
    return {Kind::kUnsupported, absl::StrCat("the driver does not restart: ", status.message())};
  }
  // It is kept only if all goes well.
  absl::Cleanup stop = [&] {
    host_->Stop();
    has_process_ = false;
  };
  process_has_run_a_case_ = true;
  proto::DriverRequest request;
  request.set_test_case(SerializeCase(test_case));
  request.set_keeps_pipelines(keeps_pipelines_);
  const absl::StatusOr<vulkan::Answer> answer =
      host_->Ask(request.SerializeAsString(), WithTimeForScene(options_.limits, test_case));
  if (!answer.ok()) {
    const std::string message(answer.status().message());
    if (absl::IsDeadlineExceeded(answer.status())) return {Kind::kTimedOut, message};
    if (absl::IsAborted(answer.status())) return {Kind::kCrashed, message};
    device_state_ = DeviceState::kDisconnected;
    return {Kind::kUnsupported, message};
  }
  proto::DriverReply reply;
  if (!reply.ParseFromString(answer->bytes) || !IsIntact(reply, test_case, compiles_only())) {
    return {Kind::kCrashed, "the driver corrupted its process"};
  }
  if (reply.device_was_lost()) device_state_ = DeviceState::kLost;
  if (reply.device_is_gone()) device_state_ = DeviceState::kGone;
  Outcome outcome = {static_cast<Kind>(reply.kind()), reply.message()};
  if (outcome.kind == Kind::kCrashed || outcome.kind == Kind::kRejected || reply.device_is_gone()) {
    outcome.message += answer->printed;
    return outcome;
  }
  for (const std::string& bytes : reply.resources()) {
    outcome.outputs.push_back({Bytes(bytes.begin(), bytes.end())});
  }
  std::move(stop).Cancel();
  return outcome;
}

}  // namespace morph
