#include "campaign/job_queue.h"

#include <optional>
#include <utility>

#include "campaign/jobs.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

constexpr std::pair<int, int> kNone = {-1, -1};

std::pair<int, int> Take(JobQueue& queue, JobQueue::Choice choice) {
  const std::optional<ReductionJob> job = queue.Take(choice);
  return job ? job->position : kNone;
}

// Twenty crashes that are new, and then a family of probes of which five have been reduced.
proto::Summary BusySummary() {
  proto::Summary summary;
  summary.add_targets();
  for (int i = 0; i < 20; ++i) summary.add_buckets()->add_members();
  proto::Bucket& probes = *summary.add_buckets();
  probes.set_family("folding");
  for (int i = 0; i < 6; ++i) probes.add_members()->set_is_done(i < 5);
  return summary;
}

TEST(JobQueue, OffersAProbeHoweverManyModulesAreMoreUrgent) {
  const proto::Summary summary = BusySummary();
  JobQueue queue;
  queue.Refill(DuePositions(summary), summary, 2);
  EXPECT_EQ(Take(queue, JobQueue::kProbes), std::pair(20, 5));
  EXPECT_EQ(Take(queue, JobQueue::kProbes), kNone);
  EXPECT_EQ(Take(queue, JobQueue::kModules), std::pair(0, 0));
  EXPECT_EQ(Take(queue, JobQueue::kModules), std::pair(1, 0));
  EXPECT_TRUE(queue.empty());
}

TEST(JobQueue, OffersAgainOnlyWhatWasNotTaken) {
  const proto::Summary summary = BusySummary();
  JobQueue queue;
  queue.Refill(DuePositions(summary), summary, 2);
  EXPECT_EQ(Take(queue, JobQueue::kFirsts), std::pair(0, 0));
  queue.Refill(DuePositions(summary), summary, 1);
  EXPECT_EQ(Take(queue, JobQueue::kFirsts), std::pair(1, 0));
  EXPECT_EQ(Take(queue, JobQueue::kFirsts), kNone);
  EXPECT_FALSE(queue.empty());
}

}  // namespace
}  // namespace morph::campaign
