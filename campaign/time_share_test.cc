#include "campaign/time_share.h"

#include <atomic>
#include <cstdint>
#include <thread>

#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

// The clock is each test's own, so nothing here depends on the machine's speed.

// How many calls of 100 ms the work makes in 100 s, beside a module whose calls take 2 s.
int CallsBesideASlowModule(TimeShare::Work work) {
  std::atomic<int64_t> now = 0;
  TimeShare share(1, [&] { return absl::Milliseconds(now.load()); });
  std::atomic<bool> is_over = false;
  int calls = 0;
  std::jthread reducer;
  {
    TimeShare::Turn turn(share, work);
    // An hour with no module to reduce earns modules nothing.
    now += 3'600'000;
    turn.Yield();
    reducer = std::jthread([&] {
      for (TimeShare::Turn own(share, TimeShare::kReducingModules); !is_over; own.Yield())
        now += 2000;
    });
    while (share.waiting() == 0) std::this_thread::yield();
    for (const int64_t end = now + 100'000; now < end; turn.Yield()) {
      now += 100;
      ++calls;
    }
    is_over = true;
  }
  return calls;
}

TEST(TimeShare, LeavesTestsOverHalfOfOneJobHoweverSlowAReductionIs) {
  EXPECT_NEAR(CallsBesideASlowModule(TimeShare::kTesting), 600, 30);
}

TEST(TimeShare, GivesProbesHalfOfTheReductionsTimeHoweverSlowAModuleIs) {
  std::atomic<int64_t> now = 0;
  TimeShare share(1, [&] { return absl::Milliseconds(now.load()); });
  std::atomic<bool> is_over = false;
  const auto work_on = [&](TimeShare::Work work, int milliseconds) {
    for (TimeShare::Turn own(share, work); !is_over; own.Yield()) now += milliseconds;
  };
  int calls = 0;
  std::jthread tester, reducer;
  {
    TimeShare::Turn turn(share, TimeShare::kReducingProbes);
    tester = std::jthread(work_on, TimeShare::kTesting, 100);
    reducer = std::jthread(work_on, TimeShare::kReducingModules, 2000);
    while (share.waiting() < 2) std::this_thread::yield();
    for (; now < 500'000; turn.Yield()) {
      now += 100;
      ++calls;
    }
    is_over = true;
  }
  EXPECT_NEAR(calls, 1000, 30);
}

TEST(TimeShare, DoesNotMakeProbesPayForAModuleThatHung) {
  std::atomic<int64_t> now = 0;
  TimeShare share(1, [&] { return absl::Milliseconds(now.load()); });
  std::atomic<int> tests = 0, probes = 0;
  const auto work_on = [&](TimeShare::Work work, std::atomic<int>& calls) {
    for (TimeShare::Turn own(share, work); now < 200'000; own.Yield()) {
      now += 100;
      ++calls;
    }
  };
  std::jthread tester, reducer;
  {
    TimeShare::Turn turn(share, TimeShare::kReducingModules);
    tester = std::jthread([&] { work_on(TimeShare::kTesting, tests); });
    reducer = std::jthread([&] { work_on(TimeShare::kReducingProbes, probes); });
    while (share.waiting() < 2) std::this_thread::yield();
    now += 100'000;
    turn.Yield();
  }
  EXPECT_NEAR(tests, 750, 10);
  EXPECT_NEAR(probes, 250, 10);
}

TEST(TimeShare, DoesNotMakeProbesPayForTimeThatNoModuleWanted) {
  EXPECT_NEAR(CallsBesideASlowModule(TimeShare::kReducingProbes), 500, 30);
}

}  // namespace
}  // namespace morph::campaign
