// Reductions with the same key are one finding. Groups are worked out afresh from the buckets, so
// the order in which reductions ended does not matter.

#ifndef CAMPAIGN_GROUPS_GROUPS_H_
#define CAMPAIGN_GROUPS_GROUPS_H_

#include <string>
#include <vector>

#include "proto/campaign.pb.h"

namespace morph::campaign {

// Sets the summary's `findings` and `set_apart`, and counts its known bugs.
void Regroup(proto::Summary& summary);

// Both of those lists.
std::vector<const proto::Finding*> AllFindings(const proto::Summary& summary);

// The first of a group in this order stands for it.
bool ComesBefore(const proto::Finding& a, const proto::Finding& b);

// That of its group, or of the known bug that it is. A finding of format version 1 lends its id to
// all that have its key.
std::string GroupId(const proto::Finding& finding, const proto::Summary& summary);

// For one that no longer stands for its group.
void ClearGroupFields(proto::Finding& finding);

// Makes every test that led to the finding due for reduction again.
void Forget(const proto::Finding& finding, proto::Summary& summary);

}  // namespace morph::campaign

#endif  // CAMPAIGN_GROUPS_GROUPS_H_
