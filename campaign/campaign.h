// Threads try variants in any order, but their results are taken into the summary, and their
// symptoms triaged, in the order of their numbers. So the findings depend on the seed alone, and
// not on the number of threads or on where the campaign was stopped and resumed.

#ifndef CAMPAIGN_CAMPAIGN_H_
#define CAMPAIGN_CAMPAIGN_H_

#include <cstdint>
#include <functional>
#include <limits>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "campaign/folder.h"
#include "campaign/subject.h"
#include "core/engine/fuzzer.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

struct Progress {
  // Of this shard, in all runs, and counting those whose results wait their turn.
  uint64_t variants;
  double variants_per_second;
  int findings;
  // By the clock, or by estimate.
  absl::Duration time_left;
  bool is_triaging;
};

struct CampaignOptions {
  // Over all shards and runs.
  uint32_t variants = std::numeric_limits<uint32_t>::max();
  // For this run.
  absl::Duration time = absl::InfiniteDuration();
  uint32_t jobs = 1;
  FuzzOptions fuzz = {};
  // They are never called at once.
  std::function<void(const Progress&)> on_progress = [](const Progress&) {};
  std::function<void(const proto::Finding&)> on_finding = [](const proto::Finding&) {};
};

// Goes on from the summary, whose settings are filled in, until the options are met or
// WasInterrupted(). It keeps the folder up to date. A target that cannot be used is an error.
absl::Status RunCampaign(const Subjects& subjects, const CampaignOptions& options,
                         const Folder& folder, proto::Summary& summary);

}  // namespace morph::campaign

#endif  // CAMPAIGN_CAMPAIGN_H_
