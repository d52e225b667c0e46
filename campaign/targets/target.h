// What --target names: a pipeline of stages. Each kind registers itself:
//
//   const RegisterTarget kTarget({.name = "cmd", .usage = "cmd:PROGRAM ARGS", .make = Make});

#ifndef CAMPAIGN_TARGETS_TARGET_H_
#define CAMPAIGN_TARGETS_TARGET_H_

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "campaign/targets/stage.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// What sources and oracles must know of a target.
struct Profile {
  // Where it may depart from the interpreter's result.
  Freedoms freedoms;
  // A test must keep to all of these: the user's, and those that the stages have themselves.
  std::vector<proto::Profile> limits = {};
};

// An optimiser's, but for what shading languages leave undefined, as Vulkan does.
constexpr Freedoms FreedomsOfTranslator() {
  Freedoms freedoms = Freedoms::OfOptimizer();
  freedoms.poisons_negative_remainders = true;
  return freedoms;
}

// What a maintainer types to give a module to a target.
struct PlainRun {
  // One for each stage.
  std::vector<std::string> commands = {};
  // The file of the last SPIR-V module, which is the one that is run.
  std::string module;
};

// Use one for each thread.
class Target {
 public:
  static absl::StatusOr<Target> Create(const proto::CampaignTarget& named);
  Target(std::unique_ptr<Stage> first, Profile profile) : profile_(std::move(profile)) {
    Append(std::move(first));
  }
  void Append(std::unique_ptr<Stage> stage) { stages_.push_back(std::move(stage)); }
  // Fails if its first stage does not take what this one's last makes.
  absl::Status Append(Target later);

  absl::Span<const std::unique_ptr<Stage>> stages() const { return stages_; }
  const Stage& first() const { return *stages_.front(); }
  Product product() const { return stages_.back()->product(); }
  // Its last stage then needs a test's inputs.
  bool is_driver() const {
    return product() == Product::kPipelines || product() == Product::kOutcomes;
  }
  bool gives_results() const {
    return product() == Product::kModule || product() == Product::kOutcomes;
  }
  const Profile& profile() const { return profile_; }
  std::string Version() const;

  // For findings' keys: a stage's name, or "first..last". A second "cmd" is "cmd#2".
  std::string NameOfStages(size_t first, size_t last) const;
  // Such a name in words. Empty if it has no such stage.
  std::string DescribeStages(std::string_view name) const;
  // `words` are in reduced.spv, and reduced.amber runs the last module.
  PlainRun PlainCommands(const Words& words, const Flags& flags,
                         const ValidatorOptions& validator) const;

  // The output of each stage up to the first that does not go well, or whose module `may_pass_on`
  // refuses. The error is Cancelled if the time ran out, or the user interrupted.
  absl::StatusOr<std::vector<StageOutput>> Run(
      StageInput input, const std::function<bool(const Words&)>& may_pass_on = {});
  bool is_stopped() const { return stop_on_device_loss != nullptr && *stop_on_device_loss; }

  // No call goes on for longer.
  std::function<absl::Duration()> time_left = absl::InfiniteDuration;
  // If it is not null, a lost device sets it, and no thread's target that shares it runs again.
  std::atomic<bool>* stop_on_device_loss = nullptr;

 private:
  std::vector<std::unique_ptr<Stage>> stages_;
  Profile profile_;
};

struct TargetKind {
  // In order of name.
  static absl::Span<const TargetKind> All();

  // What comes before the colon.
  std::string_view name;
  // For --help.
  std::string_view usage;
  std::string_view summary;
  // `argument` is what follows the colon.
  absl::StatusOr<Target> (*make)(std::string_view argument, const proto::CampaignTarget& settings);
};

// The folder that the target's relative paths start from.
std::filesystem::path DirectoryOf(const proto::CampaignTarget& settings);

struct RegisterTarget {
  explicit RegisterTarget(TargetKind kind);
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_TARGETS_TARGET_H_
