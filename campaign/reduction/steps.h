// Taking steps out of a test.

#ifndef CAMPAIGN_REDUCTION_STEPS_H_
#define CAMPAIGN_REDUCTION_STEPS_H_

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "campaign/sources/test.h"

namespace morph::campaign {

// The test's origin, as it was given.
Test WithoutSteps(const Test& test);

struct ShrunkTest {
  Test test;
  Id first_overflow_id;
  // As in Shrunk.
  absl::Status interruption;
};

// The test is interesting, and its origin is not.
absl::StatusOr<ShrunkTest> ShrinkSteps(
    const Test& test, const std::function<absl::StatusOr<bool>(Test)>& is_interesting,
    const std::function<bool()>& should_stop);

// The kinds of the steps, without those that only declare what others use, unless there are no
// others.
std::set<std::string> MainKinds(const Recording& steps);

// The test without every step of one of those kinds: the one of which it has the fewest. Nothing if
// it has none.
absl::StatusOr<std::optional<Test>> WithoutRarestKind(const Test& test,
                                                      const std::set<std::string>& kinds);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REDUCTION_STEPS_H_
