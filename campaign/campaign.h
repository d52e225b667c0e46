// Runs a campaign. Threads try tests in any order, but their results are counted in the order of
// their numbers, and other threads reduce the symptoms. So the findings depend on the seed alone,
// and not on the number of threads or on where the campaign was stopped and resumed.

#ifndef CAMPAIGN_CAMPAIGN_H_
#define CAMPAIGN_CAMPAIGN_H_

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "campaign/folder/folder.h"
#include "campaign/sources/sources.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

struct Progress {
  enum class Activity { kCheckingTargets, kRetryingKnownBugs, kTesting, kFinishing };

  Activity activity;
  // Of this shard, in all runs, and counting those whose results wait their turn.
  uint64_t variants;
  double variants_per_second;
  int findings;
  // By the clock, or by estimate.
  absl::Duration time_left;
  // Those that are being reduced, or are due to be.
  size_t symptoms_to_reduce;
};

struct CampaignOptions {
  // Over all shards and runs.
  uint32_t variants = std::numeric_limits<uint32_t>::max();
  // For this run.
  absl::Duration time = absl::InfiniteDuration();
  uint32_t jobs = 1;
  bool continues_after_device_loss = false;
  // How far testing may run ahead of the reductions, which bounds the size of the summary.
  size_t most_waiting_probes = 4'000;
  // What to call the targets' versions, in order, if not what they say themselves.
  std::vector<std::string> versions = {};
  // Only the calling thread calls these.
  std::function<void(const Progress&)> on_progress = [](const Progress&) {};
  std::function<void(const proto::Finding&)> on_finding = [](const proto::Finding&) {};
  std::function<void(std::string_view)> on_warning = [](std::string_view) {};
};

// Goes on from the summary, whose settings are filled in, until the options are met or
// WasInterrupted(). It keeps the folder up to date. A target that cannot be used is an error.
absl::Status RunCampaign(const Sources& sources, const CampaignOptions& options, Folder& folder,
                         proto::Summary& summary);

}  // namespace morph::campaign

#endif  // CAMPAIGN_CAMPAIGN_H_
