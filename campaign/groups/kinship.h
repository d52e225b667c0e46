// One rule of a compiler covers an operation and its near relations, at every width. A campaign
// tries them all, and would otherwise give a finding for each.

#ifndef CAMPAIGN_GROUPS_KINSHIP_H_
#define CAMPAIGN_GROUPS_KINSHIP_H_

#include <set>
#include <string>

#include "proto/campaign.pb.h"

namespace morph::campaign {

// The finding's operations and effects, each by the name of its kin: "OpULessThan.16" is "order".
std::set<std::string> KinsOf(const proto::Finding& finding);

}  // namespace morph::campaign

#endif  // CAMPAIGN_GROUPS_KINSHIP_H_
