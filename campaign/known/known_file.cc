#include "campaign/known/known_file.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "campaign/folder/reading.h"
#include "campaign/groups/groups.h"
#include "campaign/symptoms/causes.h"
#include "campaign/symptoms/traits.h"
#include "core/io/files.h"
#include "core/io/json.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;
using Strings = google::protobuf::RepeatedPtrField<std::string>;

constexpr char kKnownFile[] = "known.json";

void AddOnce(const std::string& text, Strings& strings) {
  if (!text.empty() && std::ranges::count(strings, text) == 0) *strings.Add() = text;
}

// Without paths, seeds and counts, so that the file changes only when the bugs do.
proto::Finding Essentials(const proto::Finding& whole) {
  proto::Finding finding;
  finding.set_id(whole.id());
  finding.set_key(whole.key());
  finding.set_standing(whole.standing());
  finding.set_verdict(whole.verdict());
  finding.set_title(whole.title());
  finding.set_message(whole.message());
  finding.set_signature(whole.signature());
  finding.set_stage(whole.stage());
  finding.set_culprit(whole.culprit());
  finding.set_blamed_pass(whole.blamed_pass());
  finding.set_is_flaky(whole.is_flaky());
  finding.set_needs_inputs(whole.needs_inputs());
  *finding.mutable_reduced_flags() = whole.reduced_flags();
  *finding.mutable_operations() = whole.operations();
  if (whole.validator().ByteSizeLong() != 0) *finding.mutable_validator() = whole.validator();
  return finding;
}

// What each reduction has shown of the bug that it led to.
void AddReductions(const proto::Summary& summary, std::map<std::string, proto::KnownBug>& bugs) {
  for (const proto::Bucket& bucket : summary.buckets()) {
    for (const proto::Bucket::Member& member : bucket.members()) {
      for (const proto::Finding& finding : member.findings()) {
        const auto found = bugs.find(GroupId(finding, summary));
        if (found == bugs.end()) continue;
        proto::KnownBug& bug = found->second;
        // Reduction may have led to another failure than the bucket's.
        if (finding.verdict() == bucket.verdict()) bug.set_grouping(bucket.grouping());
        AddOnce(finding.signature(), *bug.mutable_signatures());
        AddOnce(absl::StrJoin(finding.operations(), " "), *bug.mutable_operations());
        AddOnce(TraitsOfCause(finding, bucket), *bug.mutable_traits());
      }
    }
  }
}

absl::StatusOr<proto::KnownBugs> BugsOf(const fs::path& folder, const proto::Summary& summary) {
  std::map<std::string, proto::KnownBug> bugs;
  for (const proto::KnownBug& bug : summary.known()) {
    if (bug.state() != proto::Recheck::FIXED) bugs[bug.finding().id()] = bug;
  }
  for (const proto::Finding& finding : summary.findings()) {
    // One of format version 1 has no key until its campaign is resumed.
    if (finding.key().empty()) continue;
    proto::KnownBug& bug = bugs[finding.id()];
    *bug.mutable_finding() = Essentials(finding);
    bug.set_grouping(finding.verdict() == proto::INVALID_OUTPUT ? proto::BY_PASS
                                                                : proto::BY_OPERATIONS);
    bug.add_signatures(finding.signature());
    const fs::path its_folder = folder / PlaceOf(finding);
    MORPH_ASSIGN_OR_RETURN(*bug.mutable_module(), ReadFile(its_folder / "reduced.spv"));
    if (!finding.needs_inputs()) continue;
    MORPH_ASSIGN_OR_RETURN(*bug.mutable_inputs(), ReadFile(its_folder / "reduced.case"));
  }
  AddReductions(summary, bugs);
  for (const proto::Finding& finding : summary.findings()) {
    // The key of one that was cut short would fit any other.
    if (finding.is_cut_short() && bugs[finding.id()].grouping() != proto::BY_SIGNATURE) {
      bugs.erase(finding.id());
    }
  }
  proto::KnownBugs all;
  all.set_format_version(kCampaignFormatVersion);
  for (auto& [id, bug] : bugs) {
    bug.clear_state();
    bug.clear_occurrences();
    if (bug.has_finding()) *all.add_bugs() = std::move(bug);
  }
  return all;
}

absl::StatusOr<proto::KnownBugs> ReadFolder(const fs::path& folder) {
  MORPH_ASSIGN_OR_RETURN(const std::optional<proto::Summary> summary, ReadSummary(folder));
  if (!summary) return FileError(folder, "it holds no campaign");
  if (std::ranges::count(summary->findings(), "", &proto::Finding::key) != 0) {
    return FileError(folder,
                     "its findings are of format version 1; bring them up to date by going on "
                     "with that campaign, for which --variants=0 is enough");
  }
  return BugsOf(folder, *summary);
}

absl::StatusOr<proto::KnownBugs> ReadKnownFile(const fs::path& path) {
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  proto::KnownBugs bugs;
  const absl::Status parsed = ParseJson(path, bytes, bugs);
  if (bugs.format_version() > kCampaignFormatVersion) {
    return FileError(path, "a newer release of spirv-morph wrote it");
  }
  if (!parsed.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(parsed.message(), "; --known takes a campaign's folder or its ", kKnownFile));
  }
  for (const proto::KnownBug& bug : bugs.bugs()) {
    if (bug.finding().id().empty() || bug.finding().key().empty() ||
        !std::ranges::all_of(bug.traits(), AreTraits)) {
      return FileError(path, absl::StrCat("the bug '", bug.finding().id(), "' is damaged"));
    }
  }
  return bugs;
}

}  // namespace

absl::Status WriteKnownFile(const fs::path& folder, const proto::Summary& summary) {
  MORPH_ASSIGN_OR_RETURN(const proto::KnownBugs bugs, BugsOf(folder, summary));
  return WriteFiles({{folder / kKnownFile, ToJson(bugs)}});
}

absl::StatusOr<std::vector<proto::KnownBug>> ReadKnownBugs(absl::Span<const std::string> paths) {
  std::vector<proto::KnownBug> all;
  for (const std::string& path : paths) {
    std::error_code ignored;
    MORPH_ASSIGN_OR_RETURN(const proto::KnownBugs bugs,
                           fs::is_directory(path, ignored) ? ReadFolder(path) : ReadKnownFile(path));
    all.insert(all.end(), bugs.bugs().begin(), bugs.bugs().end());
  }
  const auto id = [](const proto::KnownBug& bug) { return bug.finding().id(); };
  std::ranges::stable_sort(all, {}, id);
  all.erase(std::ranges::unique(all, {}, id).begin(), all.end());
  return all;
}

}  // namespace morph::campaign
