// Reductions as jobs: which are due, running one, and filing what it gives.

#ifndef CAMPAIGN_JOBS_H_
#define CAMPAIGN_JOBS_H_

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "campaign/folder/folder.h"
#include "campaign/tester.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// One member of one bucket, with all that another thread needs to reduce it.
struct ReductionJob {
  // Of the bucket in the summary, and of the member in the bucket.
  std::pair<int, int> position;
  // Without its members.
  proto::Bucket bucket;
  proto::Bucket::Member member;
  // What all its findings will have in common.
  proto::Finding finding;
  // The known bugs that have the bucket's signature.
  std::vector<proto::KnownBug> known = {};
};

struct ReductionResult {
  std::pair<int, int> position;
  bool is_done = false;
  bool lost_device = false;
  std::vector<std::pair<proto::Finding, Files>> findings = {};
};

// Any thread may call it.
absl::StatusOr<ReductionResult> RunJob(const ReductionJob& job, Tester& tester, Targets& targets,
                                       const std::function<bool()>& should_stop);

// The positions of the members that are due, each bucket's first before any bucket's second.
// A helper's failures come last.
std::vector<std::pair<int, int>> DuePositions(const proto::Summary& summary);
ReductionJob JobAt(std::pair<int, int> position, const proto::Summary& summary);
// Whether nothing has been filed for any of its members.
bool IsUnfiled(const proto::Bucket& bucket);

// Takes it into the summary and the folder, though the summary is still to be saved. Gives the
// findings that are new.
absl::StatusOr<std::vector<proto::Finding>> FileResult(ReductionResult result, Folder& folder,
                                                       proto::Summary& summary);

}  // namespace morph::campaign

#endif  // CAMPAIGN_JOBS_H_
