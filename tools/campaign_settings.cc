#include "tools/campaign_settings.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "campaign/folder/reading.h"
#include "campaign/known/known_file.h"
#include "campaign/sources/sources.h"
#include "campaign/text.h"
#include "core/engine/sequence_file.h"
#include "core/io/files.h"
#include "core/io/input_reader.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "examples/bundled.h"
#include "generator/settings.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

std::string Absolute(const std::string& path) {
  return campaign::StoredText(fs::absolute(path).lexically_normal().string());
}

absl::Status Mismatch(const CampaignCommand& command, std::string_view what) {
  return FileError(*command.out,
                   absl::StrCat("its campaign has ", what,
                                "; choose another folder, or leave that out to go on"));
}

absl::Status HasChanged(const CampaignCommand& command, std::string_view what,
                        std::string_view how) {
  return FileError(*command.out, absl::StrCat("its campaign began with other ", what, ": ", how,
                                              "; undo that, or choose another folder"));
}

std::set<proto::Source> SourcesOf(const CampaignCommand& command) {
  if (!command.sources.empty()) return command.sources;
  // These flags are only of use to variants, which are then made of the bundled examples.
  if (command.inputs.empty() && !command.donors && command.fuzz.ByteSizeLong() == 0) return {proto::PROGRAMS};
  return {proto::VARIANTS, proto::MUTANTS, proto::PROGRAMS};
}

proto::Summary NewSummary(const CampaignCommand& command) {
  proto::Summary summary;
  summary.set_format_version(campaign::kCampaignFormatVersion);
  // Shards must agree on it with no word between them.
  summary.set_seed(command.seed.value_or(command.shard ? 0 : std::random_device()()));
  summary.set_shard(command.shard ? command.shard->first : 0);
  summary.set_shards(command.shard ? command.shard->second : 1);
  summary.mutable_limits()->set_milliseconds(10'000);
  summary.mutable_limits()->set_megabytes(4096);
  for (proto::Source source : SourcesOf(command)) summary.add_sources(source);
  *summary.mutable_program_settings() = command.programs;
  *summary.mutable_validator() = command.validator;
  if (command.donors) summary.set_donors(Absolute(*command.donors));
  *summary.mutable_fuzz_settings() = command.fuzz;
  proto::SourceSettings& sources = *summary.mutable_source_settings() = command.glsl_and_hlsl;
  for (std::string& folder : *sources.mutable_include_folders()) folder = Absolute(folder);
  const std::vector<std::string> usual = {command.target_settings.has_driver() ? "vulkan"
                                                                               : "spirv-opt"};
  for (const std::string& name : command.targets.empty() ? usual : command.targets) {
    proto::CampaignTarget& target = *summary.add_targets()->mutable_target() = TargetNamed(name);
    // As in Automake's and Meson's tests.
    target.set_skip_exit_code(77);
    target.MergeFrom(command.target_settings);
  }
  return summary;
}

proto::SourceSettings SourceSettingsOf(const proto::Summary& summary) {
  proto::SourceSettings settings = summary.source_settings();
  settings.set_modules_only(!summary.has_source_settings());
  for (std::string& folder : *settings.mutable_include_folders()) {
    folder = campaign::BytesOfStored(folder);
  }
  return settings;
}

bool HasSettings(const proto::CampaignTarget& target, const proto::CampaignTarget& settings) {
  proto::CampaignTarget asked = target;
  if (settings.has_profile()) asked.clear_profile();
  asked.MergeFrom(settings);
  return asked.SerializeAsString() == target.SerializeAsString();
}

absl::Status SettleKnownBugs(const CampaignCommand& command, bool is_new, proto::Summary& summary) {
  MORPH_ASSIGN_OR_RETURN(const std::vector<proto::KnownBug> bugs,
                         campaign::ReadKnownBugs(command.known));
  if (is_new) summary.mutable_known()->Assign(bugs.begin(), bugs.end());
  const auto id = [](const proto::KnownBug& bug) { return bug.finding().id(); };
  return command.known.empty() || std::ranges::equal(bugs, summary.known(), {}, id, id)
             ? absl::OkStatus()
             : Mismatch(command, "other known bugs");
}

}  // namespace

proto::CampaignTarget TargetNamed(const std::string& name) {
  proto::CampaignTarget target;
  target.set_name(campaign::StoredText(name));
  target.set_directory(Absolute("."));
  return target;
}

absl::StatusOr<proto::Summary> SettleSettings(const CampaignCommand& command) {
  MORPH_ASSIGN_OR_RETURN(const std::optional<proto::Summary> stored,
                         campaign::ReadSummary(*command.out));
  if (stored && stored->is_merge()) {
    return FileError(*command.out, "it is a merge; go on with its shards, and merge them again");
  }
  if (!stored) MORPH_RETURN_IF_ERROR(CheckIsUnused(*command.out));
  const proto::Summary asked = NewSummary(command);
  proto::Summary summary = stored.value_or(asked);
  const auto name = [](const proto::Summary::TargetRecord& record) {
    return record.target().name();
  };
  if (!command.targets.empty() &&
      !std::ranges::equal(summary.targets(), asked.targets(), {}, name, name)) {
    return Mismatch(command, "other targets");
  }
  if (!HasSettings(summary.targets(0).target(), command.target_settings)) {
    return Mismatch(command, "other flags for its targets");
  }
  if (command.glsl_and_hlsl.ByteSizeLong() != 0 &&
      summary.source_settings().SerializeAsString() != asked.source_settings().SerializeAsString()) {
    return Mismatch(command, "other flags for GLSL and HLSL");
  }
  if (command.fuzz.ByteSizeLong() != 0 &&
      summary.fuzz_settings().SerializeAsString() != command.fuzz.SerializeAsString()) {
    return Mismatch(command, "other flags for variants");
  }
  if (!campaign::NeedsOriginals(summary) && command.fuzz.ByteSizeLong() != 0) {
    return absl::InvalidArgumentError(
        "--passes, --max-transformations and --fuzzing-target are for variants and mutants; "
        "programs take --generators, --program-size and --profile");
  }
  MORPH_RETURN_IF_ERROR(SettleKnownBugs(command, /*is_new=*/!stored, summary));
  if (command.seed && summary.seed() != asked.seed()) return Mismatch(command, "another seed");
  if (command.donors && summary.donors() != asked.donors())
    return Mismatch(command, "other donors");
  if (!command.sources.empty() && !std::ranges::equal(summary.sources(), asked.sources())) {
    return Mismatch(command, "other sources");
  }
  if (command.programs.ByteSizeLong() != 0 &&
      summary.program_settings().SerializeAsString() != command.programs.SerializeAsString()) {
    return Mismatch(command, "other flags for programs");
  }
  if (!campaign::NeedsOriginals(summary) && !command.inputs.empty()) {
    return stored ? Mismatch(command, "only generated programs, and takes no modules")
                  : absl::InvalidArgumentError(
                        "programs take no modules; add variants or mutants to --sources");
  }
  MORPH_RETURN_IF_ERROR(
      generator::OptionsOf(summary.program_settings(), Freedoms::OfOptimizer()).status());
  if (command.shard && (summary.shard() != asked.shard() || summary.shards() != asked.shards())) {
    return Mismatch(command, "another shard");
  }
  if (command.validator.ByteSizeLong() != 0 &&
      summary.validator().SerializeAsString() != asked.validator().SerializeAsString()) {
    return Mismatch(command, "other flags for the validator");
  }
  if (!command.versions.empty() && std::ssize(command.versions) != summary.targets_size()) {
    return absl::InvalidArgumentError(
        "give one --target-version for each target, in order, or none");
  }
  summary.set_tool_version(kToolVersion);
  if (!command.inputs.empty()) summary.clear_inputs();
  for (const std::string& input : command.inputs) summary.add_inputs(Absolute(input));
  summary.mutable_limits()->MergeFrom(LimitsGiven(command));
  return summary;
}

proto::TargetLimits LimitsGiven(const CampaignCommand& command) {
  proto::TargetLimits limits;
  limits.set_megabytes(command.megabytes.value_or(0));
  if (command.timeout > absl::ZeroDuration()) {
    limits.set_milliseconds(
        std::clamp<int64_t>(absl::ToInt64Milliseconds(command.timeout), 1, INT32_MAX));
  }
  return limits;
}

absl::StatusOr<campaign::Originals> SettleOriginals(const CampaignCommand& command,
                                                    proto::Summary& summary,
                                                    std::ostream& warnings) {
  if (!campaign::NeedsOriginals(summary)) return campaign::Originals();
  std::vector<std::string> paths = command.inputs;
  for (int i = 0; command.inputs.empty() && i < summary.inputs_size(); ++i) {
    paths.push_back(campaign::BytesOfStored(summary.inputs(i)));
  }
  MORPH_ASSIGN_OR_RETURN(campaign::Originals loaded,
                         campaign::LoadOriginals(paths, summary.validator(), warnings, SourceSettingsOf(summary)));
  const bool is_new = summary.originals().empty();
  for (size_t i = 0; is_new && i < loaded.size(); ++i) {
    proto::Summary::Original& stored = *summary.add_originals();
    stored.set_name(loaded[i]->origin().name);
    stored.set_checksum(ModuleChecksum(loaded[i]->origin().words));
  }
  campaign::Originals originals;
  std::vector<std::string> changes;
  for (proto::Summary::Original& stored : *summary.mutable_originals()) {
    const auto has_module = [&](const auto& one) {
      return one != nullptr && ModuleChecksum(one->origin().words) == stored.checksum();
    };
    // Format version 1 has no checksum of the inputs.
    const auto same = std::ranges::find_if(loaded, [&](const auto& one) {
      return has_module(one) &&
             (stored.inputs_checksum() == 0 || one->inputs_checksum == stored.inputs_checksum());
    });
    if (same == loaded.end()) {
      changes.push_back(std::ranges::any_of(loaded, has_module)
                            ? "the facts or the data of " + stored.name() + " have changed"
                            : stored.name() + " has changed or is missing");
      continue;
    }
    stored.set_inputs_checksum((*same)->inputs_checksum);
    // A module keeps its name, however its path is spelled this time.
    (*same)->set_name(stored.name());
    originals.push_back(std::move(*same));
  }
  if (!changes.empty()) return HasChanged(command, "modules", absl::StrJoin(changes, ", and "));
  for (const std::unique_ptr<campaign::Original>& extra : loaded) {
    if (extra != nullptr) {
      warnings << "warning: left out " << extra->origin().name
               << ", which the campaign did not begin with\n";
    }
  }
  return originals;
}

absl::StatusOr<DonorFiles> SettleDonors(const CampaignCommand& command, proto::Summary& summary,
                                        std::ostream& warnings) {
  if (summary.donors().empty()) return DonorFiles{BundledDonors()};
  // A list's lines are relative to the folder that the campaign began in.
  std::error_code ignored;
  const fs::path here = fs::current_path(ignored);
  const absl::Cleanup come_back = [&] { fs::current_path(here, ignored); };
  fs::current_path(campaign::BytesOfStored(summary.targets(0).target().directory()), ignored);
  MORPH_ASSIGN_OR_RETURN(DonorFiles donors,
                         ReadDonors(campaign::BytesOfStored(summary.donors()), {}, warnings, SourceSettingsOf(summary)));

  std::vector<proto::Summary::Donor> now;
  const auto add = [&](const fs::path& path, const campaign::Words& words) {
    now.emplace_back().set_name(campaign::Printable(path.string()));
    now.back().set_checksum(ModuleChecksum(words));
  };
  for (const fs::path& path : donors.paths) {
    if (const absl::StatusOr<campaign::Words> words = ReadModuleFile(path); words.ok()) add(path, *words);
  }
  for (size_t i = 0; i < donors.modules.size(); ++i) {
    if (IsSourceFile(donors.module_paths[i])) add(donors.module_paths[i], donors.modules[i].Write());
  }
  if (summary.donor_files().empty()) summary.mutable_donor_files()->Assign(now.begin(), now.end());
  const auto checksum = &proto::Summary::Donor::checksum;
  const auto [before, after] =
      std::ranges::mismatch(summary.donor_files(), now, {}, checksum, checksum);
  if (before == summary.donor_files().end() && after == now.end()) return donors;
  return HasChanged(command, "donors",
                    std::ssize(now) > summary.donor_files_size()
                        ? after->name() + " is new"
                        : before->name() + " has changed or is missing");
}

absl::Status CheckIsUnused(const fs::path& folder) {
  std::error_code ignored;
  for (const char* name : {campaign::kFindingsFolder, campaign::kSetApartFolder, "report.html"}) {
    if (!fs::exists(folder / name, ignored) || fs::exists(folder / campaign::kSummaryFile, ignored))
      continue;
    return FileError(
        folder,
        absl::StrCat("it has ", name, " but no ", campaign::kSummaryFile,
                     ", so no campaign can go on there: restore that file, or choose another "
                     "folder. --recheck still runs any findings in it"));
  }
  return absl::OkStatus();
}

}  // namespace morph
