#include "campaign/merge.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <ostream>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/folder/reading.h"
#include "campaign/groups/groups.h"
#include "campaign/known/known_file.h"
#include "campaign/report/counts.h"
#include "campaign/report/page.h"
#include "campaign/symptoms/buckets.h"
#include "core/engine/sequence_file.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "generator/tally.h"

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
  if (!std::ranges::equal(a.sources(), b.sources())) return "other sources";
  if (a.program_settings().SerializeAsString() != b.program_settings().SerializeAsString()) {
    return "other flags for programs";
  }
  if (!std::ranges::equal(a.targets(), b.targets(), {}, name, name)) return "other targets";
  if (a.fuzz_settings().SerializeAsString() != b.fuzz_settings().SerializeAsString()) {
    return "other flags for variants";
  }
  const auto profile = [](const Summary::TargetRecord& record) {
    return record.target().profile().SerializeAsString();
  };
  if (!std::ranges::equal(a.targets(), b.targets(), {}, profile, profile)) return "another profile";
  const auto id = [](const proto::KnownBug& bug) { return bug.finding().id(); };
  if (!std::ranges::equal(a.known(), b.known(), {}, id, id)) return "other known bugs";
  if (!std::ranges::equal(a.originals(), b.originals(), {}, checksum, checksum)) {
    return "other modules";
  }
  if (a.validator().SerializeAsString() != b.validator().SerializeAsString()) {
    return "other flags for the validator";
  }
  return "";
}

absl::StatusOr<Summary> ReadShard(const fs::path& folder) {
  MORPH_ASSIGN_OR_RETURN(std::optional<Summary> summary, ReadSummary(folder));
  if (!summary) return FileError(folder, "it holds no campaign");
  if (summary->is_merge()) return FileError(folder, "it is a merge, not a shard");
  return *std::move(summary);
}

absl::StatusOr<Shards> ReadShards(absl::Span<const std::string> folders, std::ostream& warnings,
                                  bool& is_whole) {
  const auto version = [](const Summary::TargetRecord& record) {
    return record.target().version();
  };
  Shards shards;
  for (const std::string& folder : folders) {
    absl::StatusOr<Summary> summary = ReadShard(folder);
    if (IsNewerFormat(summary.status())) return summary.status();
    if (!summary.ok()) {
      warnings << "warning: skipped " << summary.status().message() << '\n';
      is_whole = false;
      continue;
    }
    if (ForgetLostFindings(folder, *summary, warnings)) is_whole = false;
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
  summary.clear_programs();
  summary.clear_generators();
  summary.clear_seconds();
  summary.clear_found_at();
  summary.clear_passes();
  summary.clear_findings();
  summary.clear_set_apart();
  summary.clear_buckets();
  summary.clear_earlier_findings();
  for (Summary::TargetRecord& record : *summary.mutable_targets()) {
    const proto::CampaignTarget target = record.target();
    record.Clear();
    *record.mutable_target() = target;
  }
  return summary;
}

void AddRecord(const Summary::TargetRecord& shard, Summary::TargetRecord& total) {
  total.set_variants(total.variants() + shard.variants());
  total.set_compiled(total.compiled() + shard.compiled());
  total.set_run(total.run() + shard.run());
  total.set_judged(total.judged() + shard.judged());
  total.set_programs_compiled(total.programs_compiled() + shard.programs_compiled());
  total.set_programs_judged(total.programs_judged() + shard.programs_judged());
  total.set_gives_results(total.gives_results() || shard.gives_results());
  total.set_lost_device(total.lost_device() || shard.lost_device());
  for (const Summary::Shortfall& shortfall : shard.shortfalls()) {
    CountShortfall(shortfall.reason(), shortfall.variants(), total);
  }
}

void AddShard(const Summary& shard, Summary& total) {
  Summary::ShardRecord& merged = *total.add_merged();
  merged.set_shard(shard.shard());
  merged.set_variants(shard.variants());
  const Backlog backlog = BacklogOf(shard);
  merged.set_due(backlog.due);
  merged.set_passed_over(backlog.passed_over);
  total.set_variants(total.variants() + shard.variants());
  total.set_programs(total.programs() + shard.programs());
  generator::Merge(shard.generators(), *total.mutable_generators());
  total.set_seconds(total.seconds() + shard.seconds());
  for (int i = 0; i < total.targets_size(); ++i)
    AddRecord(shard.targets(i), *total.mutable_targets(i));
  for (int i = 0; i < total.originals_size(); ++i) {
    if (total.originals(i).records().empty()) *total.mutable_originals(i) = shard.originals(i);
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
  // Shards run side by side, so the first to find a bug counts.
  for (const auto& [id, seconds] : shard.found_at()) {
    double& first = total.mutable_found_at()->try_emplace(id, seconds).first->second;
    first = std::min(first, seconds);
  }
  for (const proto::Bucket& bucket : shard.buckets()) MergeBucket(bucket, total);
  total.mutable_earlier_findings()->MergeFrom(shard.earlier_findings());
}

absl::StatusOr<Files> FilesIn(const fs::path& folder) {
  Files files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (!entry->is_regular_file(error)) continue;
    MORPH_ASSIGN_OR_RETURN(files[entry->path().filename()], ReadFile(entry->path()));
  }
  if (error) return FileError(folder, "cannot read the folder: " + error.message());
  return files;
}

absl::Status CopyFindings(const Shards& shards, const Summary& total, Folder& out) {
  std::vector<std::pair<proto::Finding, fs::path>> all;
  for (const auto& [number, shard] : shards) {
    for (const proto::Finding* group : AllFindings(shard.summary)) {
      for (const fs::path& folder : ReproducersIn(shard.folder / PlaceOf(*group))) {
        absl::StatusOr<proto::Finding> finding = ReadFinding(folder);
        if (!finding.ok()) continue;
        ClearGroupFields(*finding);
        finding->set_id(GroupId(*group, total));
        all.emplace_back(*std::move(finding), folder);
      }
    }
  }
  std::ranges::stable_sort(all, ComesBefore, [](const auto& one) -> auto& { return one.first; });
  const std::vector<const proto::Finding*> listed = AllFindings(total);
  std::set<std::string> begun;
  for (const auto& [finding, folder] : all) {
    if (std::ranges::count(listed, finding.id(), &proto::Finding::id) == 0) continue;
    const bool is_first = begun.insert(finding.id()).second;
    // Those of format version 1 have no names to be kept under.
    if (!is_first && finding.reproducer().empty()) continue;
    MORPH_ASSIGN_OR_RETURN(Files files, FilesIn(folder));
    MORPH_RETURN_IF_ERROR(out.File(finding, std::move(files)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Merged> Merge(absl::Span<const std::string> folders, Folder& out,
                             std::ostream& warnings) {
  MORPH_ASSIGN_OR_RETURN(const std::optional<Summary> earlier, ReadSummary(out.path()));
  bool is_whole = true;
  MORPH_ASSIGN_OR_RETURN(const Shards shards, ReadShards(folders, warnings, is_whole));
  Summary total = EmptyMerge(shards.begin()->second.summary);
  // A folder with findings and no summary would be refused the next time.
  MORPH_RETURN_IF_ERROR(earlier ? CheckLosesNothing(*earlier, shards, out) : out.Save(total));
  for (const auto& [number, shard] : shards) AddShard(shard.summary, total);
  Regroup(total);
  const std::vector<const proto::Finding*> listed = AllFindings(total);
  std::vector<const proto::Finding*> gone =
      earlier ? AllFindings(*earlier) : std::vector<const proto::Finding*>();
  std::erase_if(gone, [&](const proto::Finding* one) {
    return std::ranges::count(listed, one->id(), &proto::Finding::id) != 0;
  });
  if (!is_whole && !gone.empty()) {
    return FileError(out.path(),
                     absl::StrCat("it has the finding ", gone[0]->id(),
                                  ", which the shards may have lost; merge into another folder"));
  }
  MORPH_RETURN_IF_ERROR(CopyFindings(shards, total, out));
  MORPH_RETURN_IF_ERROR(out.Save(total));
  for (const proto::Finding* finding : gone) out.Remove(*finding);
  MORPH_RETURN_IF_ERROR(WriteReport(out.path(), total));
  MORPH_RETURN_IF_ERROR(WriteKnownFile(out.path(), total));
  return Merged{std::move(total), is_whole};
}

}  // namespace morph::campaign
