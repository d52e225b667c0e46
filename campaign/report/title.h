// The title of a bug report.

#ifndef CAMPAIGN_REPORT_TITLE_H_
#define CAMPAIGN_REPORT_TITLE_H_

#include <string>

#include "campaign/reduction/reduction.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// Such as "spirv-opt --simplify-instructions: wrong result for OpSNegate of OpSDiv". The finding
// has all else filled in.
std::string ComposeTitle(const proto::Finding& finding, const Evidence& reduced);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_TITLE_H_
