#ifndef CAMPAIGN_MIGRATION_H_
#define CAMPAIGN_MIGRATION_H_

#include <functional>

#include "absl/status/status.h"
#include "campaign/folder/folder.h"
#include "campaign/tester.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// A finding of format version 1 has no key, so the same bug would be filed again under a new id.
// This reduces each from its folder, to give it a key and reduced.spv. Its id and its other files
// stay.
absl::Status ReduceEarlierFindings(const Folder& folder, Targets& targets,
                                   const std::function<bool()>& should_stop,
                                   proto::Summary& summary);

}  // namespace morph::campaign

#endif  // CAMPAIGN_MIGRATION_H_
