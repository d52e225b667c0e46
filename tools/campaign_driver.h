#ifndef TOOLS_CAMPAIGN_DRIVER_H_
#define TOOLS_CAMPAIGN_DRIVER_H_

#include <string>

#include "absl/types/span.h"
#include "tools/command_line.h"

namespace morph {

// All of //tools:campaign. Returns its exit code.
int RunCampaignTool(absl::Span<const std::string> arguments, const Console& console);

}  // namespace morph

#endif  // TOOLS_CAMPAIGN_DRIVER_H_
