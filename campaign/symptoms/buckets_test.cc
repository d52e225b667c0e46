#include "campaign/symptoms/buckets.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

using testing::ElementsAre;

proto::Bucket One(uint64_t test, proto::Grouping grouping, bool is_original = false) {
  proto::Bucket::Member member;
  member.set_test(test);
  member.set_is_original(is_original);
  return BucketOf({.verdict = proto::CRASH}, {"message", "text", grouping}, 0, member, "m");
}

proto::Summary Counting(int tests, proto::Grouping grouping) {
  proto::Summary summary;
  for (int test = 0; test < tests; ++test) CountSymptom(One(test, grouping), summary);
  return summary;
}

// Gives the tests that get reduced. A key of "?" is not confirmed.
std::vector<uint64_t> ReduceAll(proto::Summary& summary,
                                const std::function<std::string(uint64_t)>& key_of,
                                bool last_first = false) {
  proto::Bucket& bucket = *summary.mutable_buckets(0);
  for (std::vector<int> due; !(due = DueMembers(bucket)).empty();) {
    proto::Bucket::Member& member = *bucket.mutable_members(last_first ? due.back() : due.front());
    member.set_is_done(true);
    proto::Finding& finding = *member.add_findings();
    finding.set_key(key_of(member.test()));
    finding.set_standing(finding.key() == "?" ? proto::UNCONFIRMED : proto::CONFIRMED);
  }
  std::vector<uint64_t> tests;
  for (const proto::Bucket::Member& member : bucket.members()) {
    if (member.is_done()) tests.push_back(member.test());
  }
  return tests;
}

TEST(Buckets, ReduceANamedBugUntilItIsConfirmed) {
  proto::Summary summary = Counting(500, proto::BY_SIGNATURE);
  EXPECT_EQ(summary.buckets(0).occurrences(), 500);
  EXPECT_THAT(ReduceAll(summary, [](uint64_t test) { return test < 2 ? "?" : "a"; }),
              ElementsAre(0, 1, 2));
  EXPECT_EQ(BacklogOf(summary).passed_over, 0);
}

TEST(Buckets, ReduceOthersWhileNewBugsTurnUpAndThenASample) {
  proto::Summary one_bug = Counting(100, proto::BY_OPERATIONS);
  const std::vector<uint64_t> tests = ReduceAll(one_bug, [](uint64_t) { return "a"; });
  EXPECT_THAT(std::vector(tests.begin() + 23, tests.end()), ElementsAre(23, 25, 36, 49, 64, 81));
  EXPECT_EQ(BacklogOf(one_bug).passed_over, 100 - tests.size());

  proto::Summary three_bugs = Counting(100, proto::BY_OPERATIONS);
  EXPECT_EQ(
      ReduceAll(three_bugs, [](uint64_t test) { return test == 20   ? "b"
                                                       : test == 70 ? "c"
                                                                    : "a"; })
          .size(),
      100);
}

TEST(Buckets, ReduceTheSameInWhateverOrderReductionsEnd) {
  const auto key_of = [](uint64_t test) {
    return test == 9 || test == 23 || test == 121 ? "b" : "a";
  };
  proto::Summary forwards = Counting(2000, proto::BY_OPERATIONS), backwards = forwards;
  EXPECT_EQ(ReduceAll(forwards, key_of), ReduceAll(backwards, key_of, /*last_first=*/true));
}

TEST(Buckets, MergeInOrderAndCountAnOriginalOnce) {
  proto::Summary summary;
  for (const proto::Bucket& bucket :
       {One(3, proto::BY_SIGNATURE), One(1, proto::BY_SIGNATURE, true),
        One(0, proto::BY_SIGNATURE, true), One(2, proto::BY_SIGNATURE)}) {
    MergeBucket(bucket, summary);
  }
  EXPECT_EQ(summary.buckets(0).occurrences(), 3);
  std::vector<uint64_t> tests;
  for (const proto::Bucket::Member& member : summary.buckets(0).members())
    tests.push_back(member.test());
  EXPECT_THAT(tests, ElementsAre(0, 2, 3));
}

}  // namespace
}  // namespace morph::campaign
