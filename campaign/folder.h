// A campaign's folder. summary.json is its whole state, and is replaced at once. A finding's folder
// is put in place just before the summary that counts it, so being killed loses only work that the
// next run does again.

#ifndef CAMPAIGN_FOLDER_H_
#define CAMPAIGN_FOLDER_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "execution/process/child.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

inline constexpr uint32_t kCampaignFormatVersion = 1;

class Folder {
 public:
  // Makes it if need be, and keeps other campaigns out.
  static absl::StatusOr<std::unique_ptr<Folder>> Open(const std::filesystem::path& path);
  Folder(const Folder&) = delete;
  ~Folder();

  const std::filesystem::path& path() const { return path_; }

  absl::Status Add(const proto::Finding& finding,
                   const std::map<std::string, std::string>& files) const;
  absl::Status Save(const proto::Summary& summary) const;

 private:
  explicit Folder(std::filesystem::path path) : path_(std::move(path)) {}

  // For findings that are being written. It is emptied on opening and closing.
  std::filesystem::path scratch() const;

  std::filesystem::path path_;
  // Only set once it is held.
  int lock_ = -1;
};

// Nothing if the folder holds no campaign. A newer format version is refused, here and below.
absl::StatusOr<std::optional<proto::Summary>> ReadSummary(const std::filesystem::path& folder);
absl::StatusOr<proto::Finding> ReadFinding(const std::filesystem::path& its_folder);
bool IsNewerFormat(const absl::Status& status);

// Whether it is a folder in which some campaign keeps findings.
bool HoldsFindings(const std::filesystem::path& path);

// Within the campaign's folder.
std::filesystem::path PlaceOf(const proto::Finding& finding);
google::protobuf::RepeatedPtrField<proto::Finding>& ListFor(proto::Standing standing,
                                                            proto::Summary& summary);

Limits LimitsOf(const proto::TargetLimits& stored);

// Such as "Wrong result".
std::string_view NameOf(proto::Failure verdict);
// In a sentence.
std::string_view Explanation(proto::Standing standing);

}  // namespace morph::campaign

#endif  // CAMPAIGN_FOLDER_H_
