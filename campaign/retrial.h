// Trying a reduced test on a campaign's targets: a known bug's, to see whether it is gone, or a new
// finding's, to see which builds have it.

#ifndef CAMPAIGN_RETRIAL_H_
#define CAMPAIGN_RETRIAL_H_

#include "absl/status/status.h"
#include "campaign/jobs.h"
#include "campaign/tester.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// Sets its state, and adds the signatures that it has in these builds.
absl::Status RetryKnownBug(proto::KnownBug& bug, Targets& targets, const Limits& limits);

// Sets the `builds` of each confirmed finding, if another target has the stage that is blamed.
absl::Status FindBuilds(ReductionResult& result, Targets& targets,
                        absl::Span<const proto::CampaignTarget> named, const Limits& limits);

}  // namespace morph::campaign

#endif  // CAMPAIGN_RETRIAL_H_
