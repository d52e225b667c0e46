// The reductions that are next. Probes and whole modules each have their own room in the queue, so
// that neither waits for the other.

#ifndef CAMPAIGN_JOB_QUEUE_H_
#define CAMPAIGN_JOB_QUEUE_H_

#include <cstddef>
#include <deque>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "campaign/jobs.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

class JobQueue {
 public:
  // kFirsts is the most urgent job of either kind, if that is the first of its bucket.
  enum Choice { kProbes, kModules, kFirsts };

  // Replaces the jobs with the first `room` of each kind that have never been taken. The queue is
  // kept short, so that what is most urgent now goes first.
  void Refill(const std::vector<std::pair<int, int>>& due, const proto::Summary& summary,
              size_t room);
  std::optional<ReductionJob> Take(Choice choice);
  bool empty() const { return jobs_.empty(); }

 private:
  std::deque<ReductionJob> jobs_;
  std::set<std::pair<int, int>> taken_;
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_JOB_QUEUE_H_
