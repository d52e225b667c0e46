#include "campaign/targets/target.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "campaign/text.h"
#include "core/io/status_macros.h"
#include "execution/process/signals.h"
#include "glog/logging.h"

namespace morph::campaign {
namespace {

std::vector<TargetKind>& Kinds() {
  static absl::NoDestructor<std::vector<TargetKind>> kinds;
  return *kinds;
}

absl::StatusOr<Target> Make(std::string_view name, const std::string& directory) {
  const auto [prefix, argument] =
      std::pair<std::string_view, std::string_view>(absl::StrSplit(name, absl::MaxSplits(':', 1)));
  std::vector<std::string_view> usages;
  for (const TargetKind& kind : Kinds()) {
    if (kind.name == prefix) return kind.make(argument, directory);
    usages.push_back(kind.usage);
  }
  return absl::InvalidArgumentError("not one of " + absl::StrJoin(usages, ", "));
}

}  // namespace

absl::Span<const TargetKind> TargetKind::All() { return Kinds(); }

RegisterTarget::RegisterTarget(TargetKind kind) {
  const auto place = std::ranges::lower_bound(Kinds(), kind.name, {}, &TargetKind::name);
  CHECK(place == Kinds().end() || place->name != kind.name) << "two targets named " << kind.name;
  Kinds().insert(place, kind);
}

absl::StatusOr<Target> Target::Create(const proto::CampaignTarget& named) {
  absl::StatusOr<Target> target =
      Make(BytesOfStored(named.name()), BytesOfStored(named.directory()));
  if (target.ok()) return target;
  return absl::InvalidArgumentError(
      absl::StrCat("--target=", named.name(), ": ", target.status().message()));
}

std::string Target::Version() const {
  return Printable(absl::StrJoin(
      stages_, "; ", [](std::string* text, const auto& stage) { *text += stage->Version(); }));
}

absl::StatusOr<std::vector<StageOutput>> Target::Run(
    StageInput input, const std::function<bool(const Words&)>& may_pass_on) {
  if (is_stopped()) {
    return std::vector<StageOutput>{{.is_unsupported = true, .ending = "its device was lost"}};
  }
  absl::Status cancelled = absl::CancelledError("the campaign was stopped");
  const absl::Duration limit = input.limits.time;
  std::vector<StageOutput> outputs;
  for (const std::unique_ptr<Stage>& stage : stages_) {
    if (!outputs.empty()) {
      if (!outputs.back().went_well() || (may_pass_on && !may_pass_on(outputs.back().module)))
        break;
      input.words = outputs.back().module;
      input.flags.clear();
    }
    input.limits.time = std::min(limit, time_left());
    if (WasInterrupted() || input.limits.time <= absl::ZeroDuration()) return cancelled;
    MORPH_ASSIGN_OR_RETURN(StageOutput output, stage->Run(input));
    // A child that we ended gave no true answer.
    if (WasInterrupted() || (output.failure == proto::HANG && input.limits.time < limit &&
                             time_left() <= absl::ZeroDuration())) {
      return cancelled;
    }
    if (output.lost_device && stop_on_device_loss != nullptr) *stop_on_device_loss = true;
    outputs.push_back(std::move(output));
  }
  return outputs;
}

std::string ValidatorArguments(const ValidatorOptions& validator) {
  std::string text;
  for (const char* name :
       {"vulkan1.0", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3", "vulkan1.4",
        "spv1.0",    "spv1.1",    "spv1.2",          "spv1.3",    "spv1.4",    "spv1.5",
        "opencl1.2", "opencl2.0", "opencl2.1",       "opencl2.2", "opengl4.0", "opengl4.1",
        "opengl4.2", "opengl4.3", "opengl4.5"}) {
    if (ParseTargetEnv(name) == validator.env) text = absl::StrCat(" --target-env=", name);
  }
  if (validator.before_hlsl_legalization) text += " --before-hlsl-legalization";
  if (validator.relax_block_layout) text += " --relax-block-layout";
  if (validator.relax_logical_pointer) text += " --relax-logical-pointer";
  if (validator.relax_struct_store) text += " --relax-struct-store";
  if (validator.scalar_block_layout) text += " --scalar-block-layout";
  if (validator.skip_block_layout) text += " --skip-block-layout";
  return text;
}

}  // namespace morph::campaign
