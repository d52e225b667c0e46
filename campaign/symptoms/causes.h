// Programs show a common bug in thousands of probes, and a rare one in a few. So a wrong probe is
// reduced only if it lacks some trait of each bug so far, or is in a thin sample of the others.
// Probes take their turns in order, so the choice does not depend on timing.

#ifndef CAMPAIGN_SYMPTOMS_CAUSES_H_
#define CAMPAIGN_SYMPTOMS_CAUSES_H_

#include <string>

#include "proto/campaign.pb.h"

namespace morph::campaign {

// Whether its members are single probes of programs.
inline bool HasProbes(const proto::Bucket& bucket) { return !bucket.family().empty(); }

// Once the bucket's last member is reduced, learns from it, and makes the next waiting probe that
// is worth reducing a member.
void AdmitNextProbe(proto::Bucket& bucket);

// What the bucket has learnt of a member's finding. Empty if nothing.
std::string TraitsOfCause(const proto::Finding& finding, const proto::Bucket& bucket);

}  // namespace morph::campaign

#endif  // CAMPAIGN_SYMPTOMS_CAUSES_H_
