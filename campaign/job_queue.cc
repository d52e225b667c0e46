#include "campaign/job_queue.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "campaign/symptoms/causes.h"

namespace morph::campaign {

void JobQueue::Refill(const std::vector<std::pair<int, int>>& due, const proto::Summary& summary,
                      size_t room) {
  jobs_.clear();
  size_t probes = 0, modules = 0;
  for (const std::pair<int, int>& position : due) {
    size_t& count = HasProbes(summary.buckets(position.first)) ? probes : modules;
    if (count == room || taken_.contains(position)) continue;
    ++count;
    jobs_.push_back(JobAt(position, summary));
  }
}

std::optional<ReductionJob> JobQueue::Take(Choice choice) {
  const auto next = std::ranges::find_if(jobs_, [&](const ReductionJob& job) {
    return choice == kFirsts || HasProbes(job.bucket) == (choice == kProbes);
  });
  if (next == jobs_.end() || (choice == kFirsts && next->position.second != 0)) return std::nullopt;
  ReductionJob job = std::move(*next);
  jobs_.erase(next);
  taken_.insert(job.position);
  return job;
}

}  // namespace morph::campaign
