#include "campaign/probe_symptoms.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "campaign/symptoms/traits.h"

namespace morph::campaign {

std::vector<proto::Bucket> BucketsOfProbes(
    const Test& test, std::vector<SymptomOfProbes> symptoms, const Flags& passes,
    absl::FunctionRef<proto::Bucket(const Symptom&)> bucket_of) {
  const std::vector<generator::Probe>& probes = test.program->probes();
  std::ranges::stable_sort(symptoms, {}, [&](const SymptomOfProbes& one) {
    return std::pair(one.probes.size(),
                     one.probes.empty() ? 0 : probes[one.probes[0]].module.inst_bound());
  });
  std::vector<proto::Bucket> buckets;
  for (const auto& [symptom, selection] : symptoms) {
    proto::Bucket bucket = bucket_of(symptom);
    proto::Bucket::Member& member = *bucket.mutable_members(0);
    member.set_first_probe(selection.empty() ? 0 : selection[0]);
    member.set_probes(selection.size());
    if (selection.size() == 1 && bucket.grouping() == proto::BY_OPERATIONS &&
        symptom.standing == proto::CONFIRMED) {
      const generator::Generator& generator = *probes[selection[0]].generator;
      bucket.set_family(generator.family);
      member.set_traits(TraitsOf(probes[selection[0]].module, passes));
    }
    const auto is_alike = [&](const proto::Bucket& earlier) {
      return earlier.standing() == bucket.standing() && earlier.verdict() == bucket.verdict() &&
             earlier.signature() == bucket.signature() && earlier.family() == bucket.family() &&
             HasAllTraits(member.traits(), earlier.members(0).traits());
    };
    if (std::ranges::none_of(buckets, is_alike)) buckets.push_back(std::move(bucket));
  }
  return buckets;
}

}  // namespace morph::campaign
