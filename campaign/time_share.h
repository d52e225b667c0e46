// Shares the --jobs between testing and reducing. While both have work, reductions get two fifths
// of the time, however slow their calls are. Otherwise either gets all of it.
//
// The reductions' time is shared in the same way, half and half. A probe is reduced in seconds and
// is the likeliest to show a new miscompilation, but a whole module can take minutes.

#ifndef CAMPAIGN_TIME_SHARE_H_
#define CAMPAIGN_TIME_SHARE_H_

#include <array>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <utility>

#include "absl/time/time.h"

namespace morph::campaign {

class TimeShare {
 public:
  enum Work { kTesting, kReducingProbes, kReducingModules };

  // `elapsed` is a steady clock.
  TimeShare(uint32_t jobs, std::function<absl::Duration()> elapsed)
      : elapsed_(std::move(elapsed)), free_(jobs) {}

  // Holds one of the jobs, and waits for it if need be.
  class Turn {
   public:
    Turn(TimeShare& share, Work work);
    Turn(const Turn&) = delete;
    ~Turn();

    // Lets others go first, if it is their turn.
    void Yield();

   private:
    TimeShare& share_;
    const Work work_;
  };

  // The threads that wait for a job.
  size_t waiting() const;

 private:
  // The flag is set when its turn comes.
  using Waiter = std::pair<Work, bool*>;

  bool HasWork(Work work) const;
  void Settle();
  void Await(Work work, std::unique_lock<std::mutex>& lock);
  void HandOut();

  const std::function<absl::Duration()> elapsed_;
  mutable std::mutex mutex_;
  std::condition_variable handed_out_;
  uint32_t free_;
  std::array<int, 3> busy_ = {};
  // In order of arrival.
  std::list<Waiter> waiting_;
  absl::Duration settled_at_;
  // The time that each kind of work has had, divided by its share. The least goes next.
  std::array<absl::Duration, 3> used_ = {};
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_TIME_SHARE_H_
