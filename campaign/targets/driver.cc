// vulkan[:ICD_FILE]

#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "campaign/targets/kinds.h"
#include "core/io/status_macros.h"
#include "execution/vulkan/vulkan_executor.h"

namespace morph::campaign {
namespace {

class Driver final : public Compiler {
 public:
  explicit Driver(std::unique_ptr<VulkanExecutor> executor) : executor_(std::move(executor)) {}

  Product product() const override { return Product::kResult; }
  std::string Version() override {
    return absl::StrCat(executor_->driver(), " on ", executor_->device_name());
  }

  absl::StatusOr<Response> Run(const Request& request) override {
    executor_->set_limits(request.limits);
    Response response = {.outcome = executor_->Run(*request.test_case)};
    std::tie(response.ending, response.output) = std::pair<std::string, std::string>(
        absl::StrSplit(response.outcome.message, absl::MaxSplits('\n', 1)));
    const Outcome::Kind kind = response.outcome.kind;
    if (kind == Outcome::Kind::kCrashed) response.failure = proto::CRASH;
    if (kind == Outcome::Kind::kTimedOut) response.failure = proto::HANG;
    if (kind == Outcome::Kind::kRejected) response.failure = proto::REJECTION;
    response.is_unsupported = !response.failure && kind != Outcome::Kind::kFinished;
    return response;
  }

  std::string PlainCommand(const Flags&, spv_target_env) const override {
    // Amber cannot enable every feature, so its validation layers would object to some shaders.
    return "amber -d -v 1.3 case.amber";
  }

 private:
  std::unique_ptr<VulkanExecutor> executor_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Compiler>> MakeDriver(const std::filesystem::path& icd_file) {
  MORPH_ASSIGN_OR_RETURN(std::unique_ptr<VulkanExecutor> executor,
                         VulkanExecutor::Create({.icd_file = icd_file}));
  return std::make_unique<Driver>(std::move(executor));
}

}  // namespace morph::campaign
