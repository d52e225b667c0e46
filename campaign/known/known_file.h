// known.json: a campaign's bugs, each with its reduced test, small enough to check in.

#ifndef CAMPAIGN_KNOWN_KNOWN_FILE_H_
#define CAMPAIGN_KNOWN_KNOWN_FILE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// With its new findings, and the known bugs that are not gone.
absl::Status WriteKnownFile(const std::filesystem::path& folder, const proto::Summary& summary);

// Each path is such a file, or a campaign's folder. The bugs are in order of id, and there once.
absl::StatusOr<std::vector<proto::KnownBug>> ReadKnownBugs(absl::Span<const std::string> paths);

}  // namespace morph::campaign

#endif  // CAMPAIGN_KNOWN_KNOWN_FILE_H_
