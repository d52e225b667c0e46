#include "campaign/targets/target.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "campaign/text.h"
#include "core/io/status_macros.h"
#include "core/profile/checker.h"
#include "execution/process/signals.h"
#include "glog/logging.h"

namespace morph::campaign {
namespace {

std::vector<TargetKind>& Kinds() {
  static absl::NoDestructor<std::vector<TargetKind>> kinds;
  return *kinds;
}

absl::StatusOr<Target> MakeOne(std::string_view name, const proto::CampaignTarget& settings) {
  const auto [prefix, argument] =
      std::pair<std::string_view, std::string_view>(absl::StrSplit(name, absl::MaxSplits(':', 1)));
  if (prefix == "helper") {
    MORPH_ASSIGN_OR_RETURN(Target helper, MakeOne(argument, settings));
    for (const std::unique_ptr<Stage>& stage : helper.stages()) stage->is_helper = true;
    return helper;
  }
  std::vector<std::string_view> usages;
  for (const TargetKind& kind : Kinds()) {
    if (kind.name == prefix) return kind.make(argument, settings);
    usages.push_back(kind.usage);
  }
  return absl::InvalidArgumentError(absl::StrCat("not one of ", absl::StrJoin(usages, ", "),
                                                 "; to run a program, put cmd: before it"));
}

// At each | that a shell would take for a pipe.
std::vector<std::string_view> SplitPipeline(std::string_view text) {
  std::vector<std::string_view> parts;
  size_t start = 0;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && quote != '\'') {
      ++i;
    } else if (quote != 0) {
      if (text[i] == quote) quote = 0;
    } else if (text[i] == '"' || text[i] == '\'') {
      quote = text[i];
    } else if (text[i] == '|') {
      parts.push_back(absl::StripAsciiWhitespace(text.substr(start, i - start)));
      start = i + 1;
    }
  }
  parts.push_back(start == 0 ? text : absl::StripAsciiWhitespace(text.substr(start)));
  return parts;
}

absl::StatusOr<Target> MakePipeline(const proto::CampaignTarget& settings) {
  const std::string name = BytesOfStored(settings.name());
  const std::vector<std::string_view> parts = SplitPipeline(name);
  std::optional<Target> pipeline;
  for (std::string_view part : parts) {
    absl::StatusOr<Target> target = MakeOne(part, settings);
    if (!target.ok() && parts.size() > 1) {
      return absl::InvalidArgumentError(
          absl::StrCat("the stage '", part, "': ", target.status().message()));
    }
    MORPH_RETURN_IF_ERROR(target.status());
    if (pipeline) {
      MORPH_RETURN_IF_ERROR(pipeline->Append(*std::move(target)));
    } else {
      pipeline = *std::move(target);
    }
  }
  if (!pipeline->first().takes(Product::kModule)) {
    return absl::InvalidArgumentError("its first stage does not take SPIR-V");
  }
  if (std::ranges::all_of(pipeline->stages(), [](const auto& one) { return one->is_helper; })) {
    return absl::InvalidArgumentError("every stage is a helper, so nothing would be tested");
  }
  return *std::move(pipeline);
}

}  // namespace

std::filesystem::path DirectoryOf(const proto::CampaignTarget& settings) {
  return BytesOfStored(settings.directory());
}

absl::Span<const TargetKind> TargetKind::All() { return Kinds(); }

RegisterTarget::RegisterTarget(TargetKind kind) {
  const auto place = std::ranges::lower_bound(Kinds(), kind.name, {}, &TargetKind::name);
  CHECK(place == Kinds().end() || place->name != kind.name) << "two targets named " << kind.name;
  Kinds().insert(place, kind);
}

absl::StatusOr<Target> Target::Create(const proto::CampaignTarget& named) {
  absl::StatusOr<Target> target = MakePipeline(named);
  if (!target.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--target=", named.name(), ": ", target.status().message()));
  }
  if (named.has_profile()) target->profile_.limits.push_back(named.profile());
  return target;
}

absl::Status Target::Append(Target later) {
  const std::string last = stages_.back()->label();
  if (product() == Product::kNothing || is_driver()) {
    return absl::InvalidArgumentError(
        absl::StrCat(last, " writes no file for the next stage; a command writes {out}"));
  }
  if (!later.first().takes(product())) {
    return absl::InvalidArgumentError(absl::StrCat(later.first().label(), " does not take the .",
                                                   stages_.back()->extension(), " file that ", last,
                                                   " writes"));
  }
  // Whatever runs the code has the most freedom.
  if (later.profile_.freedoms != Freedoms::OfOptimizer())
    profile_.freedoms = later.profile_.freedoms;
  std::ranges::move(later.profile_.limits, std::back_inserter(profile_.limits));
  std::ranges::move(later.stages_, std::back_inserter(stages_));
  return absl::OkStatus();
}

std::string Target::NameOfStages(size_t first, size_t last) const {
  if (first != last)
    return absl::StrCat(NameOfStages(first, first), "..", NameOfStages(last, last));
  const std::string_view name = stages_[first]->name();
  const auto earlier = std::ranges::count(stages().first(first), name, &Stage::name);
  return earlier == 0 ? std::string(name) : absl::StrCat(name, "#", earlier + 1);
}

std::string Target::DescribeStages(std::string_view name) const {
  const std::vector<std::string_view> ends = absl::StrSplit(name, "..");
  std::vector<std::string> suspects, helpers;
  bool is_within = false;
  for (size_t i = 0; i < stages_.size(); ++i) {
    is_within |= NameOfStages(i, i) == ends.front();
    if (!is_within) continue;
    (stages_[i]->is_helper ? helpers : suspects).push_back(Printable(stages_[i]->label()));
    if (NameOfStages(i, i) == ends.back()) break;
  }
  if (helpers.empty()) return absl::StrJoin(suspects, " or ");
  return absl::StrCat(absl::StrJoin(suspects, " or "), suspects.empty() ? "the" : ", or its",
                      " helper ", absl::StrJoin(helpers, " or "));
}

PlainRun Target::PlainCommands(const Words& words, const Flags& flags,
                               const ValidatorOptions& validator) const {
  PlainRun run = {.module = "reduced.spv"};
  PlainCall call = {run.module, "", "reduced.amber", words, flags, validator};
  for (const std::unique_ptr<Stage>& stage : stages_) {
    const bool is_last = stage == stages_.back();
    call.out = absl::StrCat("out.", is_last ? "" : absl::StrCat(run.commands.size() + 1, "."),
                            stage->extension());
    if (stage != stages_.front()) call.flags = stage->UsualFlags();
    run.commands.push_back(stage->PlainCommand(call));
    if (stage->product() == Product::kModule) run.module = call.out;
    call.in = call.out;
  }
  return run;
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
  // Reduction may take a test out of the limits, and the target is then not to blame.
  MORPH_ASSIGN_OR_RETURN(std::string why_outside, WhyOutside(profile_.limits, input.words));
  if (!why_outside.empty()) {
    return std::vector<StageOutput>{{.is_unsupported = true, .ending = std::move(why_outside)}};
  }
  absl::Status cancelled = absl::CancelledError("the campaign was stopped");
  const absl::Duration limit = input.limits.time;
  std::vector<StageOutput> outputs;
  // Each stage's input points into this.
  outputs.reserve(stages_.size());
  for (const std::unique_ptr<Stage>& stage : stages_) {
    if (!outputs.empty()) {
      const StageOutput& earlier = outputs.back();
      if (!earlier.went_well() || (!earlier.text && may_pass_on && !may_pass_on(earlier.module)))
        break;
      input.text = earlier.text ? &*earlier.text : nullptr;
      if (!earlier.text) input.words = earlier.module;
      input.flags = stage->UsualFlags();
    }
    input.limits.time = std::min(limit, time_left());
    if (WasInterrupted() || input.limits.time <= absl::ZeroDuration()) return cancelled;
    const absl::Time start = absl::Now();
    MORPH_ASSIGN_OR_RETURN(StageOutput output, stage->Run(input));
    VLOG(2) << stage->name() << " " << absl::StrJoin(input.flags, " ") << " on "
            << input.words.size() << " words, in " << absl::Now() - start << ": "
            << (output.went_well() ? "done" : Printable(output.ending));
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
