// What a target did to a module, as lines of assembly.

#ifndef CAMPAIGN_REPORT_EMITTED_DIFF_H_
#define CAMPAIGN_REPORT_EMITTED_DIFF_H_

#include <string>

#include "campaign/sources/test.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// A unified diff, which has every line if the modules are short. Ids have names, except for invalid
// output, where they keep the numbers that the validator's message has.
std::string EmittedDiff(const Words& reduced, const Words& emitted, proto::Failure verdict);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_EMITTED_DIFF_H_
