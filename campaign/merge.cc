#include "campaign/merge.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/duplicates.h"
#include "campaign/report.h"
#include "core/engine/sequence_file.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;
using proto::Summary;

struct Shard {
  fs::path folder;
  Summary summary;
};

// By their numbers.
using Shards = std::map<uint32_t, Shard>;

// Empty if they are shards of one campaign.
std::string_view DifferenceBetween(const Summary& a, const Summary& b) {
  const auto name = [](const Summary::TargetRecord& record) { return record.target().name(); };
  const auto checksum = &Summary::Original::checksum;
  if (a.seed() != b.seed()) return "another seed";
  if (a.shards() != b.shards()) return "another number of shards";
  if (a.mutate() != b.mutate()) return "another setting of --mutate";
  if (!std::ranges::equal(a.targets(), b.targets(), {}, name, name)) return "other targets";
  if (!std::ranges::equal(a.originals(), b.originals(), {}, checksum, checksum)) {
    return "other modules";
  }
  return "";
}

absl::StatusOr<Summary> ReadShard(const fs::path& folder) {
  MORPH_ASSIGN_OR_RETURN(std::optional<Summary> summary, ReadSummary(folder));
  if (!summary) return FileError(folder, "it holds no campaign");
  if (summary->is_merge()) return FileError(folder, "it is a merge, not a shard");
  for (const auto* list : {&summary->findings(), &summary->set_apart()}) {
    for (const proto::Finding& finding : *list) {
      MORPH_RETURN_IF_ERROR(ReadFinding(folder / PlaceOf(finding)).status());
    }
  }
  return *std::move(summary);
}

absl::StatusOr<Shards> ReadShards(absl::Span<const std::string> folders, std::ostream& warnings) {
  const auto version = [](const Summary::TargetRecord& record) {
    return record.target().version();
  };
  Shards shards;
  for (const std::string& folder : folders) {
    const absl::StatusOr<Summary> summary = ReadShard(folder);
    if (IsNewerFormat(summary.status())) return summary.status();
    if (!summary.ok()) {
      warnings << "warning: skipped " << summary.status().message() << '\n';
      continue;
    }
    const Shard& first = shards.empty() ? Shard{folder, *summary} : shards.begin()->second;
    if (const std::string_view what = DifferenceBetween(first.summary, *summary); !what.empty()) {
      return FileError(folder, absl::StrCat("it has ", what, " than ", first.folder.string()));
    }
    if (!std::ranges::equal(first.summary.targets(), summary->targets(), {}, version, version)) {
      warnings << "warning: " << folder << " ran another version of a target than "
               << first.folder.string() << '\n';
    }
    Shard other = {folder, *summary};
    const auto [place, is_new] = shards.emplace(summary->shard(), other);
    if (is_new) continue;
    Shard& kept = place->second;
    if (kept.summary.variants() < other.summary.variants()) std::swap(kept, other);
    warnings << "warning: skipped " << other.folder.string() << ": " << kept.folder.string()
             << " is the same shard, and went at least as far\n";
  }
  if (shards.empty()) return absl::InvalidArgumentError("--merge: give the shards' folders");
  const uint32_t count = shards.begin()->second.summary.shards();
  if (shards.size() < count) {
    uint32_t missing = 0;
    while (shards.contains(missing)) ++missing;
    warnings << "warning: only " << shards.size() << " of " << count
             << " shards are here; the first that is missing is " << missing << '/' << count
             << '\n';
  }
  return shards;
}

// What an earlier merge has of a shard may be the only copy.
absl::Status CheckLosesNothing(const Summary& earlier, const Shards& shards, const Folder& out) {
  if (!earlier.is_merge()) {
    return FileError(out.path(), "it holds a campaign; merge into another folder");
  }
  if (!DifferenceBetween(earlier, shards.begin()->second.summary).empty()) {
    return FileError(out.path(), "it holds the merge of another campaign; choose another folder");
  }
  for (const Summary::ShardRecord& merged : earlier.merged()) {
    const auto shard = shards.find(merged.shard());
    if (shard != shards.end() && shard->second.summary.variants() >= merged.variants()) continue;
    return FileError(out.path(),
                     absl::StrCat("it has more of shard ", merged.shard(), "/", earlier.shards(),
                                  " than was given now; merge into another folder"));
  }
  return absl::OkStatus();
}

// Has the shard's settings, and counts nothing yet.
Summary EmptyMerge(Summary summary) {
  summary.set_is_merge(true);
  summary.set_tool_version(kToolVersion);
  summary.clear_shard();
  summary.clear_variants();
  summary.clear_seconds();
  summary.clear_passes();
  summary.clear_findings();
  summary.clear_set_apart();
  for (Summary::TargetRecord& record : *summary.mutable_targets()) record.clear_variants();
  return summary;
}

void AddCounts(const Summary& shard, Summary& total) {
  Summary::ShardRecord& merged = *total.add_merged();
  merged.set_shard(shard.shard());
  merged.set_variants(shard.variants());
  total.set_variants(total.variants() + shard.variants());
  total.set_seconds(total.seconds() + shard.seconds());
  for (int i = 0; i < total.targets_size(); ++i) {
    total.mutable_targets(i)->set_variants(total.targets(i).variants() +
                                           shard.targets(i).variants());
  }
  for (const Summary::PassRecord& pass : shard.passes()) {
    auto& passes = *total.mutable_passes();
    const auto known = std::ranges::find(passes, pass.name(), &Summary::PassRecord::name);
    if (known == passes.end()) {
      *passes.Add() = pass;
    } else {
      known->set_variants(known->variants() + pass.variants());
    }
  }
}

absl::Status CopyFinding(const proto::Finding& finding, const fs::path& from, const Folder& out) {
  std::map<std::string, std::string> files;
  std::error_code error;
  for (fs::directory_iterator entry(from, error), end; !error && entry != end;
       entry.increment(error)) {
    if (!entry->is_regular_file(error)) continue;
    MORPH_ASSIGN_OR_RETURN(files[entry->path().filename()], ReadFile(entry->path()));
  }
  if (error) return FileError(from, "cannot read the folder: " + error.message());
  return out.Add(finding, files);
}

absl::Status AddFindings(const Shards& shards, const Folder& out, Summary& total) {
  std::vector<std::pair<const proto::Finding*, const Shard*>> all;
  for (const auto& [number, shard] : shards) {
    for (const auto* list : {&shard.summary.findings(), &shard.summary.set_apart()}) {
      for (const proto::Finding& finding : *list) all.emplace_back(&finding, &shard);
    }
  }
  std::ranges::stable_sort(all, {}, [](const auto& one) { return one.first->variant_number(); });
  for (const auto& [finding, shard] : all) {
    if (proto::Finding* earlier = FindDuplicated(*finding, total)) {
      CountDuplicate(*finding, *earlier);
      continue;
    }
    MORPH_RETURN_IF_ERROR(CopyFinding(*finding, shard->folder / PlaceOf(*finding), out));
    *ListFor(finding->standing(), total).Add() = *finding;
  }
  return absl::OkStatus();
}

void RemoveWhatIsNoLongerListed(const Summary& earlier, Summary& total, const Folder& out) {
  for (const auto* list : {&earlier.findings(), &earlier.set_apart()}) {
    for (const proto::Finding& finding : *list) {
      if (std::ranges::count(ListFor(finding.standing(), total), finding.id(), &proto::Finding::id))
        continue;
      std::error_code ignored;
      fs::remove_all(out.path() / PlaceOf(finding), ignored);
    }
  }
}

}  // namespace

absl::StatusOr<Summary> Merge(absl::Span<const std::string> folders, const Folder& out,
                              std::ostream& warnings) {
  MORPH_ASSIGN_OR_RETURN(const std::optional<Summary> earlier, ReadSummary(out.path()));
  MORPH_ASSIGN_OR_RETURN(const Shards shards, ReadShards(folders, warnings));
  Summary total = EmptyMerge(shards.begin()->second.summary);
  // A folder with findings and no summary would be refused the next time.
  MORPH_RETURN_IF_ERROR(earlier ? CheckLosesNothing(*earlier, shards, out) : out.Save(total));
  for (const auto& [number, shard] : shards) AddCounts(shard.summary, total);
  MORPH_RETURN_IF_ERROR(AddFindings(shards, out, total));
  MORPH_RETURN_IF_ERROR(out.Save(total));
  if (earlier) RemoveWhatIsNoLongerListed(*earlier, total, out);
  MORPH_RETURN_IF_ERROR(WriteReport(out.path(), total));
  return total;
}

}  // namespace morph::campaign
