// vulkan[:ICD_FILE] and swiftshader

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "campaign/targets/target.h"
#include "core/io/status_macros.h"
#include "execution/inputs/generator.h"
#include "execution/process/signals.h"
#include "execution/vulkan/vulkan_executor.h"

namespace morph::campaign {
namespace {

using DeviceState = VulkanExecutor::DeviceState;

class Driver final : public Stage {
 public:
  explicit Driver(std::unique_ptr<VulkanExecutor> executor) : executor_(std::move(executor)) {}

  std::string_view name() const override { return "vulkan"; }
  Product product() const override { return Product::kOutcomes; }
  std::string Version() const override {
    return absl::StrCat(executor_->driver(), " on ", executor_->device_name());
  }

  absl::StatusOr<StageOutput> Run(const StageInput& input) override {
    executor_->set_limits(input.limits);
    StageOutput output;
    for (const TestCase& test_case : input.inputs) {
      MORPH_ASSIGN_OR_RETURN(Outcome outcome,
                             RunOnceThere(WithModule(test_case, input.words), input.limits.time));
      if (outcome.kind == Outcome::Kind::kFinished) {
        output.outcomes.push_back(std::move(outcome));
        continue;
      }
      std::tie(output.ending, output.printed) = std::pair<std::string, std::string>(
          absl::StrSplit(outcome.message, absl::MaxSplits('\n', 1)));
      if (outcome.kind == Outcome::Kind::kCrashed) output.failure = proto::CRASH;
      if (outcome.kind == Outcome::Kind::kTimedOut) output.failure = proto::HANG;
      if (outcome.kind == Outcome::Kind::kRejected) output.failure = proto::REJECTION;
      output.is_unsupported = !output.failure;
      output.lost_device = executor_->device_state() == DeviceState::kLost;
      break;
    }
    return output;
  }

  std::string PlainCommand(const PlainCall& call) const override {
    // Amber cannot enable every feature, so its validation layers would object to some shaders.
    return absl::StrCat("amber -d -v 1.3 ", call.script);
  }

 private:
  // A GPU that is being reset comes back within seconds.
  absl::StatusOr<Outcome> RunOnceThere(const TestCase& test_case, absl::Duration patience) {
    for (const absl::Time end = absl::Now() + patience;; absl::SleepFor(absl::Milliseconds(500))) {
      Outcome outcome = executor_->Run(test_case);
      if (executor_->device_state() != DeviceState::kGone || WasInterrupted()) return outcome;
      if (absl::Now() < end) continue;
      return absl::UnavailableError(absl::StrCat("the device did not come back in ",
                                                 absl::FormatDuration(patience), ": ",
                                                 outcome.message));
    }
  }

  std::unique_ptr<VulkanExecutor> executor_;
};

absl::StatusOr<Target> Make(VulkanOptions options, const proto::DriverSettings& settings) {
  options.device_name = settings.device();
  MORPH_ASSIGN_OR_RETURN(std::unique_ptr<VulkanExecutor> executor,
                         VulkanExecutor::Create(std::move(options)));
  const Profile profile = {executor->freedoms(), {executor->profile()}};
  return Target(std::make_unique<Driver>(std::move(executor)), profile);
}

absl::StatusOr<Target> MakeVulkan(std::string_view icd_file,
                                  const proto::CampaignTarget& settings) {
  return Make({.icd_file = icd_file.empty() ? "" : DirectoryOf(settings) / icd_file},
              settings.driver());
}

absl::StatusOr<Target> MakeSwiftShader(std::string_view argument,
                                       const proto::CampaignTarget& settings) {
  if (!argument.empty()) {
    return absl::InvalidArgumentError("it takes no argument; give a manifest as vulkan:ICD_FILE");
  }
  return Make({.is_swiftshader = true}, settings.driver());
}

const RegisterTarget kVulkan({
    .name = "vulkan",
    .usage = "vulkan[:ICD_FILE]",
    .summary = "a driver; by default the checkout's lavapipe, or else the system's",
    .make = MakeVulkan,
});

const RegisterTarget kSwiftShader({
    .name = "swiftshader",
    .usage = "swiftshader",
    .summary = "the Vulkan driver that comes with Chromium",
    .make = MakeSwiftShader,
});

}  // namespace
}  // namespace morph::campaign
