#ifndef CAMPAIGN_REDUCTION_WHOLE_MODULE_H_
#define CAMPAIGN_REDUCTION_WHOLE_MODULE_H_

#include "absl/status/statusor.h"
#include "campaign/reduction/probe.h"
#include "campaign/reduction/reduction.h"

namespace morph::campaign {

struct ReducedTest {
  Test test;
  Flags flags;
  // ResourceExhausted if it ran out of calls, Cancelled, or the target's error.
  absl::Status interruption = {};
};

// Reduces the module, its inputs and the flags, while the probe shows its symptom. Each candidate
// is its own reference, so a wrong result stays defined and certain on the interpreter.
absl::StatusOr<ReducedTest> ReduceWholeModule(const Evidence& evidence, Probe& probe);

// The fewest flags, of which at least one is left. After an error, the fewest so far.
Flags ReduceFlags(const Test& test, Flags flags, Probe& probe, absl::Status& interruption);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REDUCTION_WHOLE_MODULE_H_
