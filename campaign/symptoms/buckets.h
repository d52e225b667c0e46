// Symptoms are counted in buckets, one for each target and signature, in the order of their tests.
// Which of a bucket's members are reduced follows from the bucket alone, so it does not depend on
// the number of threads, or on where the campaign was stopped.

#ifndef CAMPAIGN_SYMPTOMS_BUCKETS_H_
#define CAMPAIGN_SYMPTOMS_BUCKETS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "campaign/oracles/symptom.h"
#include "campaign/symptoms/signature.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// A bucket with this one member.
proto::Bucket BucketOf(const Symptom& symptom, const Signature& signature, uint32_t target,
                       const proto::Bucket::Member& member, const std::string& module_name);

// Adds a bucket of one member, whose test is later than those so far.
void CountSymptom(const proto::Bucket& one, proto::Summary& summary);
// Adds another shard's bucket.
void MergeBucket(const proto::Bucket& other, proto::Summary& summary);

// The positions of the members that are to be reduced, and have not been. Reducing them may make
// more due.
std::vector<int> DueMembers(const proto::Bucket& bucket);

// How many symptoms are still to be reduced, and how many that may be new bugs never will be.
struct Backlog {
  uint64_t due = 0;
  uint64_t passed_over = 0;
};
Backlog BacklogOf(const proto::Summary& summary);

}  // namespace morph::campaign

#endif  // CAMPAIGN_SYMPTOMS_BUCKETS_H_
