// Taking steps out of a test.

#ifndef CAMPAIGN_REDUCTION_STEPS_H_
#define CAMPAIGN_REDUCTION_STEPS_H_

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "campaign/reduction/operations.h"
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

// The test without the steps that add to the pattern, nor those that need them. Nothing if none
// does.
absl::StatusOr<std::optional<Test>> WithoutPattern(const Test& test, const Pattern& pattern);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REDUCTION_STEPS_H_
