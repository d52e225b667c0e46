// Which of spirv-opt's passes a test gets.

#ifndef CAMPAIGN_TARGETS_PASS_LISTS_H_
#define CAMPAIGN_TARGETS_PASS_LISTS_H_

#include <cstdint>

#include "absl/types/span.h"
#include "campaign/targets/stage.h"

namespace morph::campaign {

// -O, -Os, passes in a random order, or a few that suit the module after those that prepare for
// them. `usual` are the passes of -O.
Flags DrawPassList(uint64_t seed, absl::Span<const uint32_t> words, const Flags& usual);

}  // namespace morph::campaign

#endif  // CAMPAIGN_TARGETS_PASS_LISTS_H_
