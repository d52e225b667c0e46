#include "campaign/time_share.h"

#include <algorithm>
#include <mutex>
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
  constexpr double kShare = 0.4;
  constexpr absl::Duration kNone = absl::ZeroDuration();
  const absl::Duration now = elapsed_();
  const absl::Duration passed = now - std::exchange(settled_at_, now);
  const int reducing = busy_[kReducingProbes] + busy_[kReducingModules];
  credit_ += passed * (kShare * busy_[kTesting] - (1 - kShare) * reducing);
  probes_credit_ += passed * (busy_[kReducingModules] - busy_[kReducingProbes]);
  // Time in which there was nothing to reduce is not saved up.
  const bool has_probes = HasWork(kReducingProbes);
  const bool has_modules = HasWork(kReducingModules);
  if (!has_probes && !has_modules) credit_ = std::min(credit_, kNone);
  if (!has_probes) probes_credit_ = std::min(probes_credit_, kNone);
  if (!has_modules) probes_credit_ = std::max(probes_credit_, kNone);
}

void TimeShare::Await(Work work, std::unique_lock<std::mutex>& lock) {
  bool has_turn = false;
  waiting_.emplace_back(work, &has_turn);
  HandOut();
  handed_out_.wait(lock, [&] { return has_turn; });
}

void TimeShare::HandOut() {
  for (; free_ > 0 && !waiting_.empty(); --free_) {
    const bool is_testing_due = credit_ < absl::ZeroDuration();
    const Work due = probes_credit_ < absl::ZeroDuration() ? kReducingModules : kReducingProbes;
    const auto next = std::ranges::min_element(waiting_, {}, [&](const Waiter& one) {
      return std::pair((one.first == kTesting) != is_testing_due, one.first != due);
    });
    ++busy_[next->first];
    *next->second = true;
    waiting_.erase(next);
  }
  handed_out_.notify_all();
}

}  // namespace morph::campaign
