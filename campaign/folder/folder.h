// Writing a campaign's folder. summary.json is its whole state, and is replaced at once. A
// finding's folder is put in place just before the summary that counts it, so being killed loses
// only work that the next run does again.

#ifndef CAMPAIGN_FOLDER_FOLDER_H_
#define CAMPAIGN_FOLDER_FOLDER_H_

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "campaign/folder/layout.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// For one thread.
class Folder {
 public:
  // Makes it if need be, and keeps other campaigns out.
  static absl::StatusOr<std::unique_ptr<Folder>> Open(const std::filesystem::path& path);
  Folder(const Folder&) = delete;
  ~Folder();

  const std::filesystem::path& path() const { return path_; }

  // Puts a reproducer in the folder of its id. The group's first has that folder itself, and the
  // next few, and the first on each target, are kept as its duplicates, in whatever order they
  // come.
  absl::Status File(const proto::Finding& finding, Files files);
  absl::Status AddFiles(const proto::Finding& finding, const Files& files) const;
  void Remove(const proto::Finding& finding) const;

  // It also brings each finding.json up to date.
  absl::Status Save(const proto::Summary& summary);
  absl::Status SaveFinding(const std::filesystem::path& its_folder,
                           const proto::Finding& finding) const;

 private:
  explicit Folder(std::filesystem::path path) : path_(std::move(path)) {}

  // For what is being written. It is emptied on opening and closing.
  std::filesystem::path scratch() const { return path_ / kScratchFolder; }
  // It is on the disk before it has its name, so that a power cut leaves the old file or the new.
  absl::Status Replace(const std::filesystem::path& path, const std::string& bytes) const;

  std::filesystem::path path_;
  // Only set once it is held.
  int lock_ = -1;
  // By id, as each was last saved.
  std::map<std::string, std::string> saved_;
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_FOLDER_FOLDER_H_
