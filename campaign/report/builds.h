// Which of a campaign's targets have a bug. They are often several builds of one compiler.

#ifndef CAMPAIGN_REPORT_BUILDS_H_
#define CAMPAIGN_REPORT_BUILDS_H_

#include <string>
#include <vector>

#include "proto/campaign.pb.h"

namespace morph::campaign {

// For each of the summary's targets: STILL_THERE if it has the bug, FIXED if it has not, and
// STATE_UNKNOWN if the bug was neither seen nor sought there.
std::vector<proto::Recheck::State> BuildsOf(const proto::Finding& finding,
                                            const proto::Summary& summary);
// The same for a bug of an earlier campaign, where a target of the same name may have been another
// build.
std::vector<proto::Recheck::State> BuildsOf(const proto::KnownBug& bug,
                                            const proto::Summary& summary);

// For each of the summary's targets, a name that is short and tells it from the others. Of
// cmd:/opt/compilers/1.2/bin/cc and cmd:/opt/compilers/1.3/bin/cc, "1.2" and "1.3" are left.
std::vector<std::string> ShortNames(const proto::Summary& summary);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_BUILDS_H_
