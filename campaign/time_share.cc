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

void TimeShare::Settle() {
  constexpr double kShare = 0.4;
  const absl::Duration now = elapsed_();
  credit_ += (now - std::exchange(settled_at_, now)) *
             (kShare * busy_[kTesting] - (1 - kShare) * busy_[kReducing]);
  // Time in which there was nothing to reduce is not saved up.
  if (busy_[kReducing] == 0 &&
      std::ranges::count(waiting_, kReducing, &std::pair<Work, bool*>::first) == 0) {
    credit_ = std::min(credit_, absl::ZeroDuration());
  }
}

void TimeShare::Await(Work work, std::unique_lock<std::mutex>& lock) {
  bool has_turn = false;
  waiting_.emplace_back(work, &has_turn);
  HandOut();
  handed_out_.wait(lock, [&] { return has_turn; });
}

void TimeShare::HandOut() {
  for (; free_ > 0 && !waiting_.empty(); --free_) {
    const Work due = credit_ >= absl::ZeroDuration() ? kReducing : kTesting;
    auto next = std::ranges::find(waiting_, due, &std::pair<Work, bool*>::first);
    if (next == waiting_.end()) next = waiting_.begin();
    ++busy_[next->first];
    *next->second = true;
    waiting_.erase(next);
  }
  handed_out_.notify_all();
}

}  // namespace morph::campaign
