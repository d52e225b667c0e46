#ifndef CAMPAIGN_MERGE_H_
#define CAMPAIGN_MERGE_H_

#include <ostream>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "campaign/folder/folder.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

struct Merged {
  proto::Summary summary;
  // False if a shard that was named, or one of its findings, could not be read.
  bool is_whole;
};

// Joins the folders of one campaign's shards into `out`, and changes none of them. An earlier merge
// there is replaced, unless it has work that these lack. Of duplicates, the one that an unsharded
// run would meet first is kept. A shard that is missing or damaged gets a warning, and of one that
// is given twice the longer run counts.
absl::StatusOr<Merged> Merge(absl::Span<const std::string> shards, Folder& out,
                             std::ostream& warnings);

}  // namespace morph::campaign

#endif  // CAMPAIGN_MERGE_H_
