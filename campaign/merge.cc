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

absl::StatusOr<Shards> ReadShards(absl::Span<const std::string> folders, std::ostream& warnings) {
  Shards shards;
  for (const std::string& folder : folders) {
    MORPH_ASSIGN_OR_RETURN(const std::optional<Summary> summary, ReadSummary(folder));
    if (!summary || summary->is_merge()) {
      warnings << "warning: skipped " << folder
               << (summary ? ": it is a merge, not a shard\n" : ": it holds no campaign\n");
      continue;
    }
    const Shard& first = shards.empty() ? Shard{folder, *summary} : shards.begin()->second;
    if (const std::string_view what = DifferenceBetween(first.summary, *summary); !what.empty()) {
      return FileError(folder, absl::StrCat("it has ", what, " than ", first.folder.string()));
    }
    Shard& kept = shards[summary->shard()];
    if (kept.folder.empty() || kept.summary.variants() < summary->variants()) {
      kept = {folder, *summary};
    }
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

void AddCounts(const Summary& shard, Summary& total) {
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
  if (earlier && !earlier->is_merge()) {
    return FileError(out.path(), "it holds a campaign; merge into another folder");
  }
  MORPH_ASSIGN_OR_RETURN(const Shards shards, ReadShards(folders, warnings));
  Summary total = shards.begin()->second.summary;
  if (earlier && !DifferenceBetween(*earlier, total).empty()) {
    return FileError(out.path(), "it holds the merge of another campaign; choose another folder");
  }
  total.set_is_merge(true);
  total.set_tool_version(kToolVersion);
  total.set_shard(0);
  total.clear_findings();
  total.clear_set_apart();
  for (auto shard = ++shards.begin(); shard != shards.end(); ++shard) {
    AddCounts(shard->second.summary, total);
  }
  // A folder with findings and no summary would be refused the next time.
  if (!earlier) MORPH_RETURN_IF_ERROR(out.Save(total));
  MORPH_RETURN_IF_ERROR(AddFindings(shards, out, total));
  MORPH_RETURN_IF_ERROR(out.Save(total));
  if (earlier) RemoveWhatIsNoLongerListed(*earlier, total, out);
  MORPH_RETURN_IF_ERROR(WriteReport(out.path(), total));
  return total;
}

}  // namespace morph::campaign
