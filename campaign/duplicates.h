// When two findings are one.

#ifndef CAMPAIGN_DUPLICATES_H_
#define CAMPAIGN_DUPLICATES_H_

#include <vector>

#include "proto/campaign.pb.h"

namespace morph::campaign {

// The summary's findings with the same target, standing and verdict.
std::vector<proto::Finding*> PeersOf(const proto::Finding& finding, proto::Summary& summary);

// The first peer with its signature or, where there is no message to go by, with one of its kinds
// of step or telling opcodes. Null if it is new.
proto::Finding* FindDuplicated(const proto::Finding& finding, proto::Summary& summary);

void CountDuplicate(const proto::Finding& duplicate, proto::Finding& earlier);

}  // namespace morph::campaign

#endif  // CAMPAIGN_DUPLICATES_H_
