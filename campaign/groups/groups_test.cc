#include "campaign/groups/groups.h"

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/groups/key.h"
#include "campaign/groups/kinship.h"
#include "campaign/sources/originals.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

using testing::ElementsAre;

std::string IdOf(const std::string& shader, proto::Grouping grouping, const std::string& pass,
                 const std::set<std::string>& operations, const std::string& target = "cmd:cc") {
  Evidence evidence = {Original::Create(shader, ComputeModule("void main() {}")).value()->AsTest()};
  evidence.symptom.verdict = proto::CRASH;
  proto::Finding finding;
  finding.mutable_target()->set_name(target);
  DescribeFinding({.variant = evidence,
                   .reduced = evidence,
                   .is_reduced = true,
                   .operations = operations,
                   .signature = {"in " + shader, "text", grouping},
                   .blamed_pass = pass},
                  finding);
  return finding.id();
}

TEST(Key, IsTheSameForAnyShaderAndBuildButNotForAnotherCause) {
  const std::string id = IdOf("a", proto::BY_OPERATIONS, "--ccp", {"OpIMul"});
  EXPECT_EQ(IdOf("b", proto::BY_OPERATIONS, "--ccp", {"OpIMul"}, "cmd:/new/cc"), id);
  EXPECT_EQ(IdOf("a", proto::BY_OPERATIONS, "--ccp", {"OpConvertSToF"}),
            IdOf("b", proto::BY_OPERATIONS, "--ccp", {"OpConvertUToF.64"}));
  EXPECT_NE(IdOf("a", proto::BY_OPERATIONS, "--dce", {"OpIMul"}), id);
  EXPECT_NE(IdOf("a", proto::BY_OPERATIONS, "--ccp", {"OpIMul", "OpSelect"}), id);
  EXPECT_EQ(IdOf("a", proto::BY_SIGNATURE, "--ccp", {"OpIMul"}),
            IdOf("b", proto::BY_SIGNATURE, "--dce", {}));
}

TEST(Key, JoinsRelatedOperationsUnlessTheyAreTreatedDifferently) {
  const auto kins = [](const std::vector<std::string>& operations,
                       const std::vector<std::string>& effects = {}) {
    proto::Finding finding;
    finding.mutable_operations()->Assign(operations.begin(), operations.end());
    finding.mutable_effects()->Assign(effects.begin(), effects.end());
    return KinsOf(finding);
  };
  EXPECT_EQ(kins({"OpAtomicSMin"}), kins({"OpAtomicUMax.64"}));
  EXPECT_EQ(kins({"OpIAdd", "OpULessThan"}), kins({"OpISub.8", "OpBitwiseAnd.8"}));
  EXPECT_NE(kins({"OpSDiv"}), kins({"OpUDiv"}));
  EXPECT_NE(kins({"OpSwitch"}, {"OpSelect"}), kins({"OpSwitch"}, {"OpUConvert"}));
}

class Groups : public testing::Test {
 protected:
  // A member for each id. An empty one is not reduced, and "cut" was cut short.
  void AddBucket(proto::Grouping grouping, const std::vector<std::string>& ids,
                 const std::string& target = "cc") {
    proto::Bucket& bucket = *summary_.add_buckets();
    bucket.set_standing(proto::CONFIRMED);
    bucket.set_grouping(grouping);
    bucket.set_occurrences(ids.size());
    for (const std::string& id : ids) {
      proto::Bucket::Member& member = *bucket.add_members();
      member.set_test(bucket.members_size());
      member.set_is_done(!id.empty() && id != "cut");
      if (id.empty()) continue;
      proto::Finding& finding = *member.add_findings();
      finding.set_id(id);
      finding.set_key("key of " + id);
      finding.set_standing(proto::CONFIRMED);
      finding.set_variant_number(member.test());
      finding.set_reproducer(absl::StrCat(member.test(), target));
      finding.set_is_cut_short(id == "cut");
      finding.mutable_target()->set_name(target);
    }
  }
  std::vector<std::string> Regrouped() {
    Regroup(summary_);
    std::vector<std::string> groups;
    for (const proto::Finding& finding : summary_.findings()) {
      groups.push_back(absl::StrCat(finding.id(), " x", finding.occurrences()));
    }
    return groups;
  }

  proto::Summary summary_;
};

TEST_F(Groups, JoinOnlyEqualKeysAndCountOnlyWhatIsKnownToBelong) {
  AddBucket(proto::BY_OPERATIONS, {"a", "b", "", "a"});
  AddBucket(proto::BY_SIGNATURE, {"c", "", ""});
  EXPECT_THAT(Regrouped(), ElementsAre("a x2", "c x3", "b x1"));
  EXPECT_THAT(summary_.findings(0).members(), ElementsAre(1, 4));
  EXPECT_THAT(summary_.findings(1).members(), ElementsAre(1, 2, 3));
}

TEST_F(Groups, MakeOneFindingOfTwoBuildsBug) {
  AddBucket(proto::BY_SIGNATURE, {"a"}, "old");
  AddBucket(proto::BY_SIGNATURE, {"a"}, "new");
  EXPECT_THAT(Regrouped(), ElementsAre("a x2"));
  EXPECT_EQ(summary_.findings(0).targets_size(), 2);
}

TEST_F(Groups, ListOneThatWasCutShortOnlyIfThereIsNoBetter) {
  AddBucket(proto::BY_OPERATIONS, {"cut", "a"});
  EXPECT_THAT(Regrouped(), ElementsAre("a x1"));
  summary_.mutable_buckets(0)->mutable_members()->RemoveLast();
  EXPECT_THAT(Regrouped(), ElementsAre("cut x1"));
}

TEST_F(Groups, KeepTheIdOfAnEarlierFormatsFinding) {
  AddBucket(proto::BY_OPERATIONS, {"a"});
  proto::Finding& earlier = *summary_.add_earlier_findings();
  earlier.set_id("old");
  earlier.set_key("key of a");
  earlier.set_standing(proto::CONFIRMED);
  earlier.set_occurrences(3);
  EXPECT_THAT(Regrouped(), ElementsAre("old x4"));
}

TEST_F(Groups, ForgetAFindingSoThatItIsReducedAgain) {
  AddBucket(proto::BY_OPERATIONS, {"a", "b"});
  Regroup(summary_);
  Forget(summary_.findings(0), summary_);
  EXPECT_THAT(Regrouped(), ElementsAre("b x1"));
  EXPECT_FALSE(summary_.buckets(0).members(0).is_done());
}

}  // namespace
}  // namespace morph::campaign
