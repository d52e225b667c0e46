// What the findings of one bug share. It comes from one reproducer alone, so it does not depend on
// what else was found, on which build of a compiler it was, or on the shader's name.

#ifndef CAMPAIGN_GROUPS_KEY_H_
#define CAMPAIGN_GROUPS_KEY_H_

#include "campaign/reduction/reduction.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// Fills in all that the reproducer says of a finding, its key, and from that its id.
void DescribeFinding(const Reproducer& reproducer, proto::Finding& finding);

}  // namespace morph::campaign

#endif  // CAMPAIGN_GROUPS_KEY_H_
