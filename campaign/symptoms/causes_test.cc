#include "campaign/symptoms/causes.h"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/symptoms/buckets.h"
#include "campaign/symptoms/traits.h"
#include "core/ir/assembly.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

using testing::ElementsAre;

std::string Traits(std::string_view body, const std::string& pass = "--ccp") {
  const std::string text = absl::StrCat(R"(
      OpCapability Shader
      OpCapability Linkage
      OpMemoryModel Logical GLSL450
      %uint = OpTypeInt 32 0
      %three = OpConstant %uint 3
      %five = OpConstant %uint 5
      %minus = OpConstant %uint 4294967291
      %type = OpTypeFunction %uint %uint
      %f = OpFunction %uint None %type
      %x = OpFunctionParameter %uint
      %entry = OpLabel
      )",
                                        body, "\n OpReturnValue %x \n OpFunctionEnd");
  return TraitsOf(Module::Parse(Assemble(text).value()).value(), {pass});
}

TEST(Traits, TellOperationsFeedersConstantsAndPassesApart) {
  const std::string division = Traits("%a = OpSDiv %uint %x %three");
  EXPECT_TRUE(HasAllTraits(Traits("%a = OpSDiv %uint %x %five \n %b = OpNot %uint %a"), division));
  EXPECT_FALSE(HasAllTraits(Traits("%a = OpSDiv %uint %x %minus"), division));
  EXPECT_FALSE(HasAllTraits(Traits("%a = OpSDiv %uint %three %x"), division));
  EXPECT_FALSE(HasAllTraits(Traits("%a = OpSDiv %uint %x %three", "--loop-peeling"), division));
  EXPECT_FALSE(HasAllTraits(Traits("%a = OpNot %uint %x \n %b = OpSNegate %uint %x"),
                            Traits("%a = OpNot %uint %x \n %b = OpSNegate %uint %a")));
}

// Probes whose traits are one byte. Gives the tests that get reduced, each to its own traits.
std::vector<uint64_t> Reduced(const std::vector<char>& traits,
                              const std::function<std::string(char)>& key_of,
                              bool reduces_at_once) {
  proto::Summary summary;
  const auto reduce = [&] {
    proto::Bucket& bucket = *summary.mutable_buckets(0);
    for (std::vector<int> due; !(due = DueMembers(bucket)).empty(); AdmitNextProbe(bucket)) {
      proto::Bucket::Member& member = *bucket.mutable_members(due[0]);
      member.set_is_done(true);
      member.add_findings()->set_key(key_of(member.traits()[0]));
      member.mutable_findings(0)->set_traits(member.traits());
    }
  };
  for (size_t test = 0; test < traits.size(); ++test) {
    proto::Bucket::Member member;
    member.set_test(test);
    member.set_traits(std::string(1, traits[test]));
    proto::Bucket one =
        BucketOf({.verdict = proto::WRONG_RESULT}, {"", "", proto::BY_OPERATIONS}, 0, member, "m");
    one.set_family("family");
    CountSymptom(one, summary);
    if (reduces_at_once) reduce();
  }
  reduce();
  std::vector<uint64_t> tests;
  for (const auto& member : summary.buckets(0).members()) tests.push_back(member.test());
  EXPECT_EQ(BacklogOf(summary).passed_over, traits.size() - tests.size());
  return tests;
}

TEST(Causes, LetARareBugThroughAFloodOfACommonOne) {
  std::vector<char> traits(100, 0b11);
  traits[90] = 0b101;
  for (const bool reduces_at_once : {false, true}) {
    EXPECT_THAT(Reduced(
                    traits, [](char one) { return std::string(1, one); }, reduces_at_once),
                ElementsAre(0, 4, 16, 64, 90));
  }
}

TEST(Causes, KeepOnlyWhatTheProbesOfOneBugShare) {
  const auto one_bug = [](char) { return "same"; };
  EXPECT_THAT(Reduced({0b0011, 0b0101, 0b1001, 0b1000}, one_bug, false), ElementsAre(0, 1, 3));
}

}  // namespace
}  // namespace morph::campaign
