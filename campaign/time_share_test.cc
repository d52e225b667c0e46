#include "campaign/time_share.h"

#include <atomic>
#include <cstdint>
#include <thread>

#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

// The clock is the test's own, so nothing here depends on the machine's speed.
TEST(TimeShare, LeavesTestsOverHalfOfOneJobHoweverSlowAReductionIs) {
  std::atomic<int64_t> now = 0;
  TimeShare share(1, [&] { return absl::Milliseconds(now.load()); });
  std::atomic<bool> is_over = false;
  int tests = 0;
  std::jthread reducer;
  {
    TimeShare::Turn turn(share, TimeShare::kTesting);
    // An hour with nothing to reduce earns reductions nothing.
    now += 3'600'000;
    turn.Yield();
    reducer = std::jthread([&] {
      for (TimeShare::Turn own(share, TimeShare::kReducing); !is_over; own.Yield()) now += 2000;
    });
    while (share.waiting() == 0) std::this_thread::yield();
    for (const int64_t end = now + 100'000; now < end; turn.Yield()) {
      now += 100;
      ++tests;
    }
    is_over = true;
  }
  EXPECT_NEAR(tests, 600, 30);
}

}  // namespace
}  // namespace morph::campaign
