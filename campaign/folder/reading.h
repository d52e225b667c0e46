// Reading a campaign's folder, of this format version or an earlier one. A newer one is refused.

#ifndef CAMPAIGN_FOLDER_READING_H_
#define CAMPAIGN_FOLDER_READING_H_

#include <filesystem>
#include <optional>
#include <ostream>
#include <vector>

#include "absl/status/statusor.h"
#include "campaign/folder/layout.h"
#include "execution/process/child.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// Nothing if the folder holds no campaign. An earlier format is brought up to date.
absl::StatusOr<std::optional<proto::Summary>> ReadSummary(const std::filesystem::path& folder);
absl::StatusOr<proto::Finding> ReadFinding(const std::filesystem::path& its_folder);
bool IsNewerFormat(const absl::Status& status);

// The folders in a folder, in order of name.
std::vector<std::filesystem::path> FoldersIn(const std::filesystem::path& folder);
// A finding's own folder, and then those of its duplicates.
std::vector<std::filesystem::path> ReproducersIn(const std::filesystem::path& its_folder);

// Warns of each finding whose folder is missing or damaged, and makes the tests that showed it due
// for reduction again. Says whether there was one.
bool ForgetLostFindings(const std::filesystem::path& folder, proto::Summary& summary,
                        std::ostream& warnings);

Limits LimitsOf(const proto::TargetLimits& stored);

}  // namespace morph::campaign

#endif  // CAMPAIGN_FOLDER_READING_H_
