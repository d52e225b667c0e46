// Where things are in a campaign's folder.

#ifndef CAMPAIGN_FOLDER_LAYOUT_H_
#define CAMPAIGN_FOLDER_LAYOUT_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <system_error>

#include "proto/campaign.pb.h"

namespace morph::campaign {

inline constexpr uint32_t kCampaignFormatVersion = 2;
// The reason that variants from a folder of format version 1 are not counted as judged.
inline constexpr std::string_view kNotRecorded = "tried by a release that did not record this";

inline constexpr char kSummaryFile[] = "summary.json";
inline constexpr char kFindingsFolder[] = "findings";
inline constexpr char kSetApartFolder[] = "set-apart";
inline constexpr char kScratchFolder[] = ".scratch";
// Within a finding's folder. Each duplicate has a folder like a finding's.
inline constexpr char kFindingFile[] = "finding.json";
inline constexpr char kDuplicatesFolder[] = "duplicates";

// Contents by name.
using Files = std::map<std::string, std::string>;

// Within the campaign's folder.
inline std::filesystem::path PlaceOf(const proto::Finding& finding) {
  return std::filesystem::path(finding.standing() == proto::CONFIRMED ? kFindingsFolder
                                                                      : kSetApartFolder) /
         std::filesystem::path(finding.id()).filename();
}

// Whether it is a folder in which some campaign keeps findings.
inline bool HoldsFindings(const std::filesystem::path& path) {
  const std::filesystem::path name = path.filename();
  std::error_code ignored;
  return (name == kFindingsFolder || name == kSetApartFolder || name == kScratchFolder) &&
         std::filesystem::exists(path.parent_path() / kSummaryFile, ignored);
}

}  // namespace morph::campaign

#endif  // CAMPAIGN_FOLDER_LAYOUT_H_
