// Whether a failure is a bug that an earlier campaign found.

#ifndef CAMPAIGN_KNOWN_MATCHING_H_
#define CAMPAIGN_KNOWN_MATCHING_H_

#include <string_view>

#include "proto/campaign.pb.h"

namespace morph::campaign {

// Each gives null if there is none.

// Before any reduction: by a message that names the bug, or by a probe's traits. `symptom` is a
// bucket of one member.
const proto::KnownBug* KnownBugOf(const proto::Bucket& symptom, const proto::Summary& summary);
// After it.
const proto::KnownBug* KnownBugOf(const proto::Finding& finding, const proto::Summary& summary);

// Whether the bug ends in this way, which is all that is known before reduction.
bool HasSignature(const proto::KnownBug& bug, proto::Failure verdict, std::string_view stage,
                  std::string_view signature);

}  // namespace morph::campaign

#endif  // CAMPAIGN_KNOWN_MATCHING_H_
