// Sorts the symptoms of one generated program into buckets.

#ifndef CAMPAIGN_PROBE_SYMPTOMS_H_
#define CAMPAIGN_PROBE_SYMPTOMS_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "campaign/oracles/probes.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// Each has one member, and the smallest come first. Of symptoms that would be taken for one bug
// anyway, only the smallest is kept. `passes` are those that the program was given to.
std::vector<proto::Bucket> BucketsOfProbes(
    const Test& test, std::vector<SymptomOfProbes> symptoms, const Flags& passes,
    absl::FunctionRef<proto::Bucket(const Symptom&)> bucket_of);

}  // namespace morph::campaign

#endif  // CAMPAIGN_PROBE_SYMPTOMS_H_
