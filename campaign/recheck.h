#ifndef CAMPAIGN_RECHECK_H_
#define CAMPAIGN_RECHECK_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "campaign/targets/target.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

struct RecheckOptions {
  // What to run in place of the targets of these names.
  std::map<std::string, proto::CampaignTarget> targets = {};
  // Those that are set replace the finding's, which other targets keep too. So a driver that was
  // only to compile never runs anything.
  proto::CampaignTarget settings = {};
  // Those that are not 0 replace the finding's.
  proto::TargetLimits limits = {};
  // If set, this module is judged in place of the finding's own, on the finding's inputs.
  std::optional<std::filesystem::path> module = {};
  proto::SourceSettings source_settings = {};
};

// Runs the finding in that folder again, and its duplicates. It is fixed only if every one of them
// got as far as it must to show the fault, and went well each time.
absl::StatusOr<proto::Recheck> Recheck(const std::filesystem::path& its_folder,
                                       const RecheckOptions& options);

struct Retrial {
  // Without its target.
  proto::Recheck result = {};
  // Of the failure, as this target shows it.
  std::string signature = {};
};

// The same for the reduced test alone, on a target that is there already.
absl::StatusOr<Retrial> Retry(const proto::Finding& finding, const Test& reduced, Target& target,
                              const Limits& limits);

}  // namespace morph::campaign

#endif  // CAMPAIGN_RECHECK_H_
