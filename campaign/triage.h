// From a symptom to a finding: confirming it, recognising it, and shrinking it.

#ifndef CAMPAIGN_TRIAGE_H_
#define CAMPAIGN_TRIAGE_H_

#include <cstdint>
#include <functional>
#include <optional>

#include "absl/status/statusor.h"
#include "campaign/dossier.h"
#include "campaign/judge.h"
#include "campaign/variant.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

struct Suspect {
  const proto::CampaignTarget& target;
  // With the flags that showed the symptom.
  Judge judge;
  Symptom symptom;
  uint64_t variant_number;
  // Only called if the symptom is not recognised at once.
  std::function<Variant()> make_variant;
  // Once it holds, the best so far is filed.
  std::function<bool()> should_stop;
};

// Counts it in the summary. If it is new, gives what its folder is to hold.
absl::StatusOr<std::optional<Dossier>> Triage(Suspect suspect, proto::Summary& summary);

// A hang must outlast several times the limit, since a busy machine is slow too.
Limits LimitsToConfirm(proto::Failure verdict, Limits limits);

}  // namespace morph::campaign

#endif  // CAMPAIGN_TRIAGE_H_
