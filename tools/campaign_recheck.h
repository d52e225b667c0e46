// --reproduce and --recheck. Each gives the exit code.

#ifndef TOOLS_CAMPAIGN_RECHECK_H_
#define TOOLS_CAMPAIGN_RECHECK_H_

#include "absl/status/statusor.h"
#include "tools/campaign_options.h"
#include "tools/command_line.h"

namespace morph {

absl::StatusOr<int> Reproduce(const CampaignCommand& command, const Console& console);
absl::StatusOr<int> RecheckAll(const CampaignCommand& command, const Console& console);

}  // namespace morph

#endif  // TOOLS_CAMPAIGN_RECHECK_H_
