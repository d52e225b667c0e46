#include "tools/campaign_recheck.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/folder/folder.h"
#include "campaign/folder/reading.h"
#include "campaign/recheck.h"
#include "campaign/report/page.h"
#include "campaign/report/words.h"
#include "campaign/text.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "tools/campaign_settings.h"

namespace morph {
namespace {

namespace fs = std::filesystem;
using proto::Recheck;

// The command's targets take the places of those of these names, in order.
absl::StatusOr<campaign::RecheckOptions> OptionsFor(const CampaignCommand& command,
                                                    const std::vector<std::string>& names) {
  if (!command.targets.empty() && command.targets.size() != names.size()) {
    return FileError(*command.out,
                     absl::StrCat("its campaign has ", names.size(),
                                  " targets; give one --target for each, in order, or none"));
  }
  if (!command.versions.empty() && command.versions.size() != command.targets.size()) {
    return absl::InvalidArgumentError(
        "give one --target-version for each --target, in order, or none");
  }
  campaign::RecheckOptions options = {.settings = command.target_settings, .limits = LimitsGiven(command)};
  for (size_t i = 0; i < command.targets.size(); ++i) {
    proto::CampaignTarget& target = options.targets[names[i]] = TargetNamed(command.targets[i]);
    if (!command.versions.empty()) target.set_version(campaign::Printable(command.versions[i]));
  }
  return options;
}

void AddTargetsOf(const fs::path& its_folder, std::vector<std::string>& names) {
  for (const fs::path& folder : campaign::ReproducersIn(its_folder)) {
    const absl::StatusOr<proto::Finding> finding = campaign::ReadFinding(folder);
    if (finding.ok() && std::ranges::count(names, finding->target().name()) == 0) {
      names.push_back(finding->target().name());
    }
  }
}

absl::Status Store(const std::map<std::string, Recheck>& results, const fs::path& path) {
  MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<campaign::Folder> folder,
                         campaign::Folder::Open(path));
  // It is read again, now that no campaign can be changing it.
  std::optional<proto::Summary> summary = campaign::ReadSummary(path).value_or(std::nullopt);
  if (summary) {
    for (proto::Finding& finding : *summary->mutable_findings()) {
      if (results.contains(finding.id())) *finding.mutable_recheck() = results.at(finding.id());
    }
    MORPH_RETURN_IF_ERROR(folder->Save(*summary));
    return campaign::WriteReport(path, *summary);
  }
  for (const auto& [id, result] : results) {
    const fs::path its_folder = path / campaign::kFindingsFolder / id;
    absl::StatusOr<proto::Finding> finding = campaign::ReadFinding(its_folder);
    if (!finding.ok()) continue;
    finding->set_format_version(campaign::kCampaignFormatVersion);
    *finding->mutable_recheck() = result;
    MORPH_RETURN_IF_ERROR(folder->SaveFinding(its_folder, *finding));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<int> Reproduce(const CampaignCommand& command, const Console& console) {
  MORPH_RETURN_IF_ERROR(campaign::ReadFinding(*command.reproduce).status());
  std::vector<std::string> names;
  AddTargetsOf(*command.reproduce, names);
  MORPH_ASSIGN_OR_RETURN(campaign::RecheckOptions options, OptionsFor(command, {names[0]}));
  // The one target stands for every build that had the fault.
  for (size_t i = 1; i < names.size() && !command.targets.empty(); ++i) {
    options.targets[names[i]] = options.targets[names[0]];
  }
  if (!command.inputs.empty()) options.module = command.inputs[0];
  options.source_settings = command.glsl_and_hlsl;
  MORPH_ASSIGN_OR_RETURN(const Recheck result, campaign::Recheck(*command.reproduce, options));
  console.out << campaign::Describe(result) << '\n';
  if (result.state() == Recheck::STILL_THERE) return command.bisect ? 1 : 0;
  if (result.state() == Recheck::FIXED) return command.bisect ? 0 : 1;
  return command.bisect ? kExitSkipThisCommit : kExitBadInput;
}

absl::StatusOr<int> RecheckAll(const CampaignCommand& command, const Console& console) {
  const fs::path path = *command.out;
  const absl::StatusOr<std::optional<proto::Summary>> summary = campaign::ReadSummary(path);
  if (campaign::IsNewerFormat(summary.status())) return summary.status();
  std::vector<fs::path> folders;
  std::vector<std::string> names;
  if (summary.ok() && *summary) {
    for (const proto::Finding& finding : (*summary)->findings())
      folders.push_back(path / campaign::PlaceOf(finding));
    for (const auto& record : (*summary)->targets()) names.push_back(record.target().name());
  } else {
    folders = campaign::FoldersIn(path / campaign::kFindingsFolder);
    if (folders.empty())
      return summary.ok() ? FileError(path, "it holds no campaign") : summary.status();
    console.err << "warning: " << (path / campaign::kSummaryFile).string()
                << " is missing or damaged; going by the findings' folders\n";
    for (const fs::path& folder : folders) AddTargetsOf(folder, names);
  }
  MORPH_ASSIGN_OR_RETURN(const campaign::RecheckOptions options, OptionsFor(command, names));

  std::map<std::string, Recheck> results;
  std::map<Recheck::State, size_t> counts;
  for (const fs::path& folder : folders) {
    const absl::StatusOr<Recheck> rechecked = campaign::Recheck(folder, options);
    Recheck& result = results[folder.filename()] = rechecked.value_or(Recheck());
    if (!rechecked.ok()) {
      result.set_state(Recheck::CANNOT_TELL);
      result.set_message(campaign::Printable(rechecked.status().message()));
    }
    ++counts[result.state()];
    console.out << folder.filename().string() << ": " << campaign::Describe(result) << '\n'
                << std::flush;
  }
  if (const absl::Status stored = Store(results, path); !stored.ok()) {
    console.err << "warning: the results are not stored: " << stored.message() << '\n';
  }
  console.out << counts[Recheck::FIXED] << " of " << folders.size() << " findings are fixed\n";
  if (counts[Recheck::STILL_THERE] + counts[Recheck::FAILS_OTHERWISE] != 0) return kExitFindings;
  return counts[Recheck::CANNOT_TELL] == 0 ? 0 : kExitBadInput;
}

}  // namespace morph
