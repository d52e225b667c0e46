#include "campaign/folder/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "campaign/folder/reading.h"
#include "campaign/groups/groups.h"
#include "core/io/files.h"
#include "core/io/json.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;

absl::Status MakeFolder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  return error ? FileError(path, "cannot make the folder: " + error.message()) : absl::OkStatus();
}

absl::Status Move(const fs::path& from, const fs::path& to) {
  MORPH_RETURN_IF_ERROR(MakeFolder(to.parent_path()));
  std::error_code error;
  if (fs::is_directory(from, error)) fs::remove_all(to, error);
  fs::rename(from, to, error);
  return error ? FileError(to, "cannot write: " + error.message()) : absl::OkStatus();
}

absl::Status WriteToDisk(const fs::path& path, const std::string& bytes) {
  MORPH_RETURN_IF_ERROR(WriteFiles({{path, bytes}}));
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = fsync(file) == 0 ? 0 : errno;
  close(file);
  // Some file systems cannot.
  if (error == 0 || error == EINVAL) return absl::OkStatus();
  return FileError(path, "cannot write: " + std::generic_category().message(error));
}

absl::Status WriteFolder(const fs::path& path, const Files& files) {
  MORPH_RETURN_IF_ERROR(MakeFolder(path));
  for (const auto& [name, bytes] : files) MORPH_RETURN_IF_ERROR(WriteToDisk(path / name, bytes));
  std::error_code ignored;
  fs::permissions(path / "repro.sh",
                  fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add, ignored);
  return absl::OkStatus();
}

fs::path DuplicateIn(const fs::path& its_folder, const proto::Finding& finding) {
  const fs::path name = fs::path(finding.reproducer()).filename();
  return its_folder / kDuplicatesFolder /
         (name.empty() || name.string().starts_with('.') ? "earlier" : name);
}

// Leaves those to keep, the group's first in front, and gives the others.
std::vector<proto::Finding> Prune(std::vector<proto::Finding>& findings) {
  constexpr size_t kMostReproducers = 4, kMostVariations = 8;
  std::ranges::stable_sort(findings, ComesBefore);
  std::vector<proto::Finding> kept, dropped;
  std::set<std::string> targets, variations;
  for (proto::Finding& finding : findings) {
    const bool is_new_target = targets.insert(finding.target().name()).second;
    // Other operations may be another bug, which a recheck will then notice.
    const bool is_variation = variations.size() < kMostVariations &&
                              variations.insert(absl::StrJoin(finding.operations(), " ")).second;
    (is_new_target || is_variation || kept.size() < kMostReproducers ? kept : dropped)
        .push_back(std::move(finding));
  }
  findings = std::move(kept);
  return dropped;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Folder>> Folder::Open(const fs::path& path) {
  MORPH_RETURN_IF_ERROR(MakeFolder(path));
  std::unique_ptr<Folder> folder(new Folder(path));
  const int lock = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(lock);
    return FileError(path, "another campaign is running in it");
  }
  folder->lock_ = lock;
  std::error_code ignored;
  fs::remove_all(folder->scratch(), ignored);
  MORPH_RETURN_IF_ERROR(MakeFolder(folder->scratch()));
  return folder;
}

Folder::~Folder() {
  if (lock_ < 0) return;
  std::error_code ignored;
  fs::remove_all(scratch(), ignored);
  close(lock_);
}

absl::Status Folder::Replace(const fs::path& path, const std::string& bytes) const {
  MORPH_RETURN_IF_ERROR(WriteToDisk(scratch() / path.filename(), bytes));
  return Move(scratch() / path.filename(), path);
}

absl::Status Folder::File(const proto::Finding& finding, Files files) {
  const fs::path place = path_ / PlaceOf(finding), draft = scratch() / "draft",
                 old = scratch() / "old";
  const auto is_it = [&](const proto::Finding& one) {
    return one.reproducer() == finding.reproducer();
  };
  absl::StatusOr<proto::Finding> first = ReadFinding(place);
  std::vector<proto::Finding> kept = {finding};
  for (const fs::path& other : first.ok() ? ReproducersIn(place) : std::vector<fs::path>()) {
    if (absl::StatusOr<proto::Finding> known = ReadFinding(other); known.ok() && !is_it(*known)) {
      kept.push_back(*std::move(known));
    }
  }
  const std::vector<proto::Finding> dropped = Prune(kept);
  if (std::ranges::any_of(dropped, is_it)) return absl::OkStatus();

  std::error_code ignored;
  files[kFindingFile] = ToFullJson(finding);
  MORPH_RETURN_IF_ERROR(WriteFolder(draft, files));
  if (first.ok() && !is_it(kept[0]) && !is_it(*first)) {
    MORPH_RETURN_IF_ERROR(Move(draft, DuplicateIn(place, finding)));
  } else {
    // If we are killed in here the whole folder is missing, and the next run files it all again.
    if (first.ok()) MORPH_RETURN_IF_ERROR(Move(place, old));
    fs::rename(old / kDuplicatesFolder, draft / kDuplicatesFolder, ignored);
    fs::remove_all(DuplicateIn(draft, finding), ignored);
    if (first.ok() && !is_it(*first)) {
      ClearGroupFields(*first);
      MORPH_RETURN_IF_ERROR(SaveFinding(old, *first));
      MORPH_RETURN_IF_ERROR(Move(old, DuplicateIn(draft, *first)));
    }
    MORPH_RETURN_IF_ERROR(Move(draft, place));
    fs::remove_all(old, ignored);
  }
  for (const proto::Finding& one : dropped) fs::remove_all(DuplicateIn(place, one), ignored);
  saved_.erase(finding.id());
  return absl::OkStatus();
}

absl::Status Folder::AddFiles(const proto::Finding& finding, const Files& files) const {
  for (const auto& [name, bytes] : files) {
    MORPH_RETURN_IF_ERROR(Replace(path_ / PlaceOf(finding) / name, bytes));
  }
  return absl::OkStatus();
}

void Folder::Remove(const proto::Finding& finding) const {
  std::error_code ignored;
  if (Move(path_ / PlaceOf(finding), scratch() / "old").ok())
    fs::remove_all(scratch() / "old", ignored);
}

absl::Status Folder::SaveFinding(const fs::path& its_folder, const proto::Finding& finding) const {
  return Replace(its_folder / kFindingFile, ToFullJson(finding));
}

absl::Status Folder::Save(const proto::Summary& summary) {
  MORPH_RETURN_IF_ERROR(Replace(path_ / kSummaryFile, ToFullJson(summary)));
  for (const proto::Finding* finding : AllFindings(summary)) {
    const std::string bytes = finding->SerializeAsString();
    if (std::exchange(saved_[finding->id()], bytes) == bytes) continue;
    // After a kill, the folder may be ahead of the summary and hold another of the group.
    const absl::StatusOr<proto::Finding> stored = ReadFinding(path_ / PlaceOf(*finding));
    if (!stored.ok() || stored->reproducer() != finding->reproducer()) continue;
    MORPH_RETURN_IF_ERROR(SaveFinding(path_ / PlaceOf(*finding), *finding));
  }
  return absl::OkStatus();
}

}  // namespace morph::campaign
