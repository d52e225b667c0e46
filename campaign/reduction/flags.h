// Finding the passes of an optimiser that a symptom needs.

#ifndef CAMPAIGN_REDUCTION_FLAGS_H_
#define CAMPAIGN_REDUCTION_FLAGS_H_

#include "absl/functional/function_ref.h"
#include "campaign/targets/stage.h"

namespace morph::campaign {

// The test holds for all the flags, and each gives some for which it holds too.
using FlagsTest = absl::FunctionRef<bool(const Flags&)>;

Flags ShortestPrefix(const Flags& flags, FlagsTest holds);
// At least one is left, and none of those can be dropped alone.
Flags FewestFlags(Flags flags, FlagsTest holds);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REDUCTION_FLAGS_H_
