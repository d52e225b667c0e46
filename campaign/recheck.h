#ifndef CAMPAIGN_RECHECK_H_
#define CAMPAIGN_RECHECK_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

struct RecheckOptions {
  // What to run in place of the targets of these names.
  std::map<std::string, proto::CampaignTarget> targets = {};
  // Those that are not 0 replace the finding's.
  proto::TargetLimits limits = {};
  // If set, this module is judged in place of the finding's own, on the finding's inputs.
  std::optional<std::filesystem::path> module = {};
};

// Runs the finding in that folder again, and its duplicates. It is fixed only if every one of them
// got as far as it must to show the fault, and went well each time.
absl::StatusOr<proto::Recheck> Recheck(const std::filesystem::path& its_folder,
                                       const RecheckOptions& options);

}  // namespace morph::campaign

#endif  // CAMPAIGN_RECHECK_H_
