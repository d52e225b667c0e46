// vulkan[:ICD_FILE] and swiftshader

#include <algorithm>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "campaign/targets/target.h"
#include "campaign/text.h"
#include "core/io/status_macros.h"
#include "execution/inputs/generator.h"
#include "execution/process/signals.h"
#include "execution/stored_case.h"
#include "execution/vulkan/vulkan_executor.h"

namespace morph::campaign {
namespace {

using DeviceState = VulkanExecutor::DeviceState;

class Driver final : public Stage {
 public:
  explicit Driver(std::unique_ptr<VulkanExecutor> executor) : executor_(std::move(executor)) {}

  std::string_view name() const override { return "vulkan"; }
  std::string label() const override { return executor_->driver(); }
  Product product() const override {
    return executor_->compiles_only() ? Product::kPipelines : Product::kOutcomes;
  }
  std::string Version() const override {
    return absl::StrCat(executor_->driver(), " on ", executor_->device_name());
  }

  absl::StatusOr<StageOutput> Run(const StageInput& input) override {
    executor_->set_limits(input.limits);
    StageOutput output;
    std::vector<EntryPoint> others = EntryPointsOf(input.words);
    std::set<std::string> compiled;
    for (const TestCase& test_case : input.inputs) {
      const Shader& shader = test_case.shaders.back();
      std::erase(others, EntryPoint{shader.entry_point, shader.stage});
      if (executor_->compiles_only() && !compiled.insert(PipelineKey(test_case)).second) {
        output.outcomes.emplace_back();
        continue;
      }
      executor_->set_keeps_pipelines(&test_case != &input.inputs.back());
      MORPH_ASSIGN_OR_RETURN(Outcome outcome, OnceThere(input.limits.time, [&] {
                               return executor_->Run(WithModule(test_case, input.words));
                             }));
      if (outcome.kind != Outcome::Kind::kFinished) {
        EndWith(outcome, output);
        break;
      }
      output.outcomes.push_back(std::move(outcome));
    }
    executor_->set_keeps_pipelines(false);
    for (size_t i = 0; i < others.size() && !output.failure; ++i) {
      const Shader shader = {
          others[i].stage, {input.words.begin(), input.words.end()}, others[i].name};
      MORPH_ASSIGN_OR_RETURN(const Outcome outcome, OnceThere(input.limits.time, [&] {
                               return executor_->Compile(shader);
                             }));
      const bool is_refused = outcome.kind == Outcome::Kind::kUnsupported;
      if (is_refused ? input.inputs.empty() : outcome.kind != Outcome::Kind::kFinished) {
        EndWith(outcome, output);
      }
      output.only_compiled |= !is_refused;
    }
    return output;
  }

  std::string PlainCommand(const PlainCall& call) const override {
    // Amber cannot enable every feature, so its validation layers would object to some shaders.
    return absl::StrCat("amber -d -v 1.", std::min(executor_->minor_version(), 3U), " ",
                        call.script);
  }

 private:
  void EndWith(const Outcome& outcome, StageOutput& output) const {
    std::tie(output.ending, output.printed) = std::pair<std::string, std::string>(
        absl::StrSplit(outcome.message, absl::MaxSplits('\n', 1)));
    if (outcome.kind == Outcome::Kind::kCrashed) output.failure = proto::CRASH;
    if (outcome.kind == Outcome::Kind::kTimedOut) output.failure = proto::HANG;
    if (outcome.kind == Outcome::Kind::kRejected) output.failure = proto::REJECTION;
    output.is_unsupported = !output.failure;
    output.only_compiled |= outcome.was_compiled;
    output.lost_device = executor_->device_state() == DeviceState::kLost;
  }

  // A GPU that is being reset comes back within seconds, and so may a connection.
  absl::StatusOr<Outcome> OnceThere(absl::Duration patience, absl::FunctionRef<Outcome()> work) {
    for (const absl::Time end = absl::Now() + patience;; absl::SleepFor(absl::Milliseconds(500))) {
      Outcome outcome = work();
      const bool is_disconnected = executor_->device_state() == DeviceState::kDisconnected;
      const bool is_there = !is_disconnected && executor_->device_state() != DeviceState::kGone;
      if (is_there || WasInterrupted()) return outcome;
      if (absl::Now() < end) continue;
      if (is_disconnected) return absl::UnavailableError(outcome.message);
      return absl::UnavailableError(absl::StrCat("the device did not come back in ",
                                                 absl::FormatDuration(patience), ": ",
                                                 outcome.message));
    }
  }

  std::unique_ptr<VulkanExecutor> executor_;
};

absl::StatusOr<Target> Make(VulkanOptions options, const proto::CampaignTarget& settings) {
  options.device_name = BytesOfStored(settings.driver().device());
  options.compiles_only = settings.driver().compiles_only();
  options.prefix = BytesOfStored(settings.driver().prefix());
  options.prefix_directory = DirectoryOf(settings);
  if (options.prefix.empty() && !options.icd_file.empty()) {
    options.icd_file = DirectoryOf(settings) / options.icd_file;
  }
  MORPH_ASSIGN_OR_RETURN(std::unique_ptr<VulkanExecutor> executor,
                         VulkanExecutor::Create(std::move(options)));
  const Profile profile = {executor->freedoms(), {executor->profile()}};
  return Target(std::make_unique<Driver>(std::move(executor)), profile);
}

absl::StatusOr<Target> MakeVulkan(std::string_view icd_file,
                                  const proto::CampaignTarget& settings) {
  return Make({.icd_file = icd_file}, settings);
}

absl::StatusOr<Target> MakeSwiftShader(std::string_view argument,
                                       const proto::CampaignTarget& settings) {
  if (!argument.empty()) {
    return absl::InvalidArgumentError("it takes no argument; give a manifest as vulkan:ICD_FILE");
  }
  return Make({.is_swiftshader = true}, settings);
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
