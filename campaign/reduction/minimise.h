#ifndef CAMPAIGN_REDUCTION_MINIMISE_H_
#define CAMPAIGN_REDUCTION_MINIMISE_H_

#include "absl/status/statusor.h"
#include "campaign/reduction/probe.h"
#include "campaign/reduction/reduction.h"

namespace morph::campaign {

// Makes a small reproducer of the one symptom that the probe seeks, and the evidence shows: the
// first bad pass, the fewest steps, and then the smallest module.
absl::StatusOr<Reproducer> Minimise(const Evidence& evidence, Probe& probe);

Reproducer AsItIs(const Evidence& evidence, const Signature& signature);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REDUCTION_MINIMISE_H_
