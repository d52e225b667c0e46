#include "campaign/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/io/files.h"
#include "core/io/json.h"
#include "core/io/status_macros.h"
#include "google/protobuf/json/json.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;

constexpr char kSummary[] = "summary.json";
constexpr char kFindings[] = "findings";
constexpr char kSetApart[] = "set-apart";
constexpr char kScratch[] = ".scratch";

absl::Status MakeFolder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  return error ? FileError(path, "cannot make the folder: " + error.message()) : absl::OkStatus();
}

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

}  // namespace

absl::StatusOr<std::unique_ptr<Folder>> Folder::Open(const fs::path& path) {
  MORPH_RETURN_IF_ERROR(MakeFolder(path));
  std::unique_ptr<Folder> folder(new Folder(path));
  const int lock = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(lock);
    return FileError(path, "another campaign is running in it");
  }
  std::error_code ignored;
  for (const char* name : {"report.html", kFindings, kSetApart}) {
    if (fs::exists(path / name, ignored) && !fs::exists(path / kSummary, ignored)) {
      close(lock);
      return FileError(
          path, absl::StrCat("it has ", name, " but no ", kSummary, "; choose another folder"));
    }
  }
  folder->lock_ = lock;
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

fs::path Folder::scratch() const { return path_ / kScratch; }

absl::Status Folder::Add(const proto::Finding& finding,
                         const std::map<std::string, std::string>& files) const {
  const fs::path draft = scratch() / finding.id();
  const fs::path place = path_ / PlaceOf(finding);
  MORPH_RETURN_IF_ERROR(MakeFolder(draft));
  MORPH_RETURN_IF_ERROR(MakeFolder(place.parent_path()));
  for (const auto& [name, bytes] : files)
    MORPH_RETURN_IF_ERROR(WriteFiles({{draft / name, bytes}}));
  std::error_code error;
  fs::permissions(draft / "repro.sh",
                  fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add, error);
  fs::remove_all(place, error);
  fs::rename(draft, place, error);
  return error ? FileError(place, "cannot write: " + error.message()) : absl::OkStatus();
}

absl::Status Folder::Save(const proto::Summary& summary) const {
  return WriteFiles({{path_ / kSummary, ToFullJson(summary)}});
}

absl::StatusOr<std::optional<proto::Summary>> ReadSummary(const fs::path& folder) {
  std::error_code ignored;
  if (!fs::exists(folder / kSummary, ignored)) return std::nullopt;
  MORPH_ASSIGN_OR_RETURN(proto::Summary summary, ReadVersioned<proto::Summary>(folder / kSummary));
  if (summary.shard() >= summary.shards() || summary.targets().empty()) {
    return FileError(folder / kSummary, "it lacks its shard or its targets");
  }
  return summary;
}

absl::StatusOr<proto::Finding> ReadFinding(const fs::path& its_folder) {
  return ReadVersioned<proto::Finding>(its_folder / "finding.json");
}

bool IsNewerFormat(const absl::Status& status) { return absl::IsFailedPrecondition(status); }

bool HoldsFindings(const fs::path& path) {
  const fs::path name = path.filename();
  std::error_code ignored;
  return (name == kFindings || name == kSetApart || name == kScratch) &&
         fs::exists(path.parent_path() / kSummary, ignored);
}

fs::path PlaceOf(const proto::Finding& finding) {
  return fs::path(finding.standing() == proto::CONFIRMED ? kFindings : kSetApart) /
         fs::path(finding.id()).filename();
}

google::protobuf::RepeatedPtrField<proto::Finding>& ListFor(proto::Standing standing,
                                                            proto::Summary& summary) {
  return standing == proto::CONFIRMED ? *summary.mutable_findings() : *summary.mutable_set_apart();
}

Limits LimitsOf(const proto::TargetLimits& stored) {
  return {absl::Milliseconds(stored.milliseconds()), uint64_t{stored.megabytes()} << 20};
}

std::string_view NameOf(proto::Failure verdict) {
  switch (verdict) {
    case proto::CRASH:
      return "Crash";
    case proto::HANG:
      return "Hang";
    case proto::REJECTION:
      return "Rejection";
    case proto::INVALID_OUTPUT:
      return "Invalid output";
    case proto::WRONG_RESULT:
      return "Wrong result";
    default:
      return "Unknown";
  }
}

std::string_view Explanation(proto::Standing standing) {
  switch (standing) {
    case proto::CONFIRMED:
      return "The original goes well. The variant is valid, and the failure repeats.";
    case proto::ORIGINAL_FAILS:
      return "The target fails on the module as it was given.";
    case proto::OUR_FAULT:
      return "This is a bug in spirv-morph, and not in the target. Please report it to us.";
    default:
      return "It did not repeat, or the interpreter cannot judge it. The target may be right.";
  }
}

}  // namespace morph::campaign
