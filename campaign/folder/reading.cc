#include "campaign/folder/reading.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/groups/groups.h"
#include "campaign/text.h"
#include "core/io/files.h"
#include "core/io/json.h"
#include "core/io/status_macros.h"
#include "google/protobuf/json/json.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;

template <typename Message>
absl::StatusOr<Message> ReadVersioned(const fs::path& path) {
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  // A newer version may have fields that we do not know, and is to be named as the cause.
  Message lenient, message;
  google::protobuf::json::JsonStringToMessage(bytes, &lenient, {.ignore_unknown_fields = true})
      .IgnoreError();
  if (lenient.format_version() > kCampaignFormatVersion) {
    return absl::FailedPreconditionError(absl::StrCat(path.string(), ": its format version is ",
                                                      lenient.format_version(),
                                                      "; it needs a newer spirv-morph"));
  }
  MORPH_RETURN_IF_ERROR(ParseJson(path, bytes, message));
  if (message.format_version() == 0) return FileError(path, "it was not written by a campaign");
  return message;
}

void MigrateFromVersion1(proto::Summary& summary) {
  summary.set_format_version(kCampaignFormatVersion);
  summary.add_sources(summary.mutate() ? proto::MUTANTS : proto::VARIANTS);
  summary.clear_mutate();
  for (const proto::Finding* finding : AllFindings(summary)) {
    proto::Finding& earlier = *summary.add_earlier_findings() = *finding;
    earlier.set_format_version(kCampaignFormatVersion);
  }
  for (proto::Summary::TargetRecord& record : *summary.mutable_targets()) {
    // It was whatever the program printed for --version, which no later version would equal.
    if (record.target().name().starts_with("cmd:")) record.mutable_target()->clear_version();
    if (summary.variants() == 0) continue;
    proto::Summary::Shortfall& shortfall = *record.add_shortfalls();
    shortfall.set_reason(kNotRecorded);
    shortfall.set_variants(summary.variants());
  }
  Regroup(summary);
}

bool IsConsistent(const proto::Summary& summary) {
  const auto fits = [&](const proto::Bucket& bucket) {
    return bucket.target() < static_cast<uint32_t>(summary.targets_size()) &&
           std::ranges::all_of(
               bucket.members(),
               [&](const proto::Bucket::Member& member) {
                 return member.module() <= static_cast<uint32_t>(summary.originals_size());
               });
  };
  const auto can_make = [&](int source) {
    return source == proto::PROGRAMS || source == proto::VARIANTS || source == proto::MUTANTS;
  };
  return (summary.format_version() == 1 || !summary.sources().empty()) &&
         std::ranges::all_of(summary.sources(), can_make) && summary.shard() < summary.shards() &&
         !summary.targets().empty() && std::ranges::all_of(summary.buckets(), fits);
}

// So that the test is reduced, whatever it shows now.
void AddBucketFor(const proto::Finding& earlier, proto::Summary& summary) {
  const auto target = std::ranges::find(summary.targets(), earlier.target().name(),
                                        [](const auto& record) { return record.target().name(); });
  if (target == summary.targets().end() || earlier.standing() != proto::CONFIRMED) return;
  proto::Bucket& bucket = *summary.add_buckets();
  bucket.set_target(target - summary.targets().begin());
  bucket.set_standing(earlier.standing());
  bucket.set_verdict(earlier.verdict());
  bucket.set_signature(earlier.id());
  bucket.set_message(earlier.message());
  bucket.set_occurrences(std::max(earlier.occurrences(), 1U));
  *bucket.mutable_modules() = earlier.modules();
  bucket.add_members()->set_test(earlier.variant_number());
}

}  // namespace

absl::StatusOr<std::optional<proto::Summary>> ReadSummary(const fs::path& folder) {
  std::error_code ignored;
  const fs::path path = folder / kSummaryFile;
  if (!fs::exists(path, ignored)) return std::nullopt;
  absl::StatusOr<proto::Summary> summary = ReadVersioned<proto::Summary>(path);
  if (IsNewerFormat(summary.status())) return summary.status();
  if (summary.ok() && !IsConsistent(*summary))
    summary = FileError(path, "its parts do not fit together");
  if (!summary.ok()) {
    return absl::DataLossError(
        absl::StrCat(summary.status().message(),
                     ". The file is damaged, so the campaign cannot go on: restore it, or start "
                     "again in another "
                     "folder. The findings' folders are whole, and --recheck still runs them"));
  }
  if (summary->format_version() == 1) MigrateFromVersion1(*summary);
  return *std::move(summary);
}

absl::StatusOr<proto::Finding> ReadFinding(const fs::path& its_folder) {
  return ReadVersioned<proto::Finding>(its_folder / kFindingFile);
}

bool IsNewerFormat(const absl::Status& status) { return absl::IsFailedPrecondition(status); }

std::vector<fs::path> FoldersIn(const fs::path& folder) {
  std::vector<fs::path> folders;
  std::error_code error, ignored;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->is_directory(ignored)) folders.push_back(entry->path());
  }
  std::ranges::sort(folders);
  return folders;
}

std::vector<fs::path> ReproducersIn(const fs::path& its_folder) {
  std::vector<fs::path> folders = FoldersIn(its_folder / kDuplicatesFolder);
  folders.insert(folders.begin(), its_folder);
  return folders;
}

bool ForgetLostFindings(const fs::path& folder, proto::Summary& summary, std::ostream& warnings) {
  bool has_lost = false;
  for (const proto::Finding* finding : AllFindings(summary)) {
    const fs::path place = folder / PlaceOf(*finding);
    absl::Status status = ReadFinding(place).status();
    for (const char* name : {"original.spv", "variant.spv"})
      status.Update(ReadFile(place / name).status());
    if (status.ok()) continue;
    warnings << "warning: the finding " << Printable(finding->id())
             << " is lost, until its campaign goes on and files it again: "
             << Printable(status.message()) << '\n';
    has_lost = true;
    Forget(*finding, summary);
    if (finding->reproducer().empty()) AddBucketFor(*finding, summary);
  }
  Regroup(summary);
  return has_lost;
}

Limits LimitsOf(const proto::TargetLimits& stored) {
  return {absl::Milliseconds(stored.milliseconds()), uint64_t{stored.megabytes()} << 20};
}

}  // namespace morph::campaign
