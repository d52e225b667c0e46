#ifndef CAMPAIGN_RECHECK_H_
#define CAMPAIGN_RECHECK_H_

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

struct Rechecked {
  enum class State { kStillThere, kFailsOtherwise, kFixed, kCannotTell };

  State state;
  // Empty if it is fixed.
  std::string message = {};
};

// Runs the finding in that folder again, on its own target or on another.
absl::StatusOr<Rechecked> Recheck(const std::filesystem::path& its_folder,
                                  const std::optional<proto::CampaignTarget>& other_target);

}  // namespace morph::campaign

#endif  // CAMPAIGN_RECHECK_H_
