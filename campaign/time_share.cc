#include "campaign/time_share.h"

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

namespace morph::campaign {

TimeShare::Turn::Turn(TimeShare& share, Work work) : share_(share), work_(work) {
  std::unique_lock lock(share_.mutex_);
  share_.Settle();
  share_.Await(work_, lock);
}

TimeShare::Turn::~Turn() {
  const std::scoped_lock lock(share_.mutex_);
  share_.Settle();
  --share_.busy_[work_];
  ++share_.free_;
  share_.HandOut();
}

void TimeShare::Turn::Yield() {
  std::unique_lock lock(share_.mutex_);
  share_.Settle();
  --share_.busy_[work_];
  ++share_.free_;
  share_.Await(work_, lock);
}

size_t TimeShare::waiting() const {
  const std::scoped_lock lock(mutex_);
  return waiting_.size();
}

bool TimeShare::HasWork(Work work) const {
  return busy_[work] != 0 || std::ranges::count(waiting_, work, &Waiter::first) != 0;
}

void TimeShare::Settle() {
  const absl::Duration now = elapsed_();
  const absl::Duration passed = now - std::exchange(settled_at_, now);
  const int fifths_of_a_reduction = HasWork(kReducingProbes) && HasWork(kReducingModules) ? 1 : 2;
  std::optional<absl::Duration> least;
  for (const Work work : {kTesting, kReducingProbes, kReducingModules}) {
    if (!HasWork(work)) continue;
    used_[work] += passed * busy_[work] / (work == kTesting ? 3 : fifths_of_a_reduction);
    least = std::min(least.value_or(used_[work]), used_[work]);
  }
  // Time in which there was nothing to do is not saved up.
  for (absl::Duration& used : used_) used = std::max(used, least.value_or(used));
}

void TimeShare::Await(Work work, std::unique_lock<std::mutex>& lock) {
  bool has_turn = false;
  waiting_.emplace_back(work, &has_turn);
  HandOut();
  handed_out_.wait(lock, [&] { return has_turn; });
}

void TimeShare::HandOut() {
  for (; free_ > 0 && !waiting_.empty(); --free_) {
    const auto next =
        std::ranges::min_element(waiting_, {}, [&](const Waiter& one) { return used_[one.first]; });
    ++busy_[next->first];
    *next->second = true;
    waiting_.erase(next);
  }
  handed_out_.notify_all();
}

}  // namespace morph::campaign
