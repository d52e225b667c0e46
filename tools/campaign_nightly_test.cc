// What a team runs every night: known bugs, several builds, bisection and pipelines.

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/campaign_fixture.h"

namespace morph {
namespace {

using testing::HasSubstr;
using testing::Not;

class Nightly : public CampaignFixture {
 protected:
  // On small programs, of which many have a comparison, a bit reversal or an insertion.
  int Night(int night, std::string_view faults, Arguments more = {}) {
    more.insert(more.end(),
                {absl::StrCat("--out=night", night), absl::StrCat("--seed=", 1000 * night),
                 Planted(faults), "--sources=programs", "--variants=12", "--program-size=600",
                 "--generators=comparison_rules,bit_rules"});
    return Run(more);
  }
};

TEST_F(Nightly, FailsOnlyForANewBugAndListsThoseThatAreGone) {
  ASSERT_EQ(Night(1, "f"), 1) << output_;
  ASSERT_EQ(Summary("night1").findings_size(), 1);
  const std::string first = Summary("night1").findings(0).id();

  EXPECT_EQ(Night(2, "f", {"--known=night1"}), 0) << output_;
  EXPECT_GT(Summary("night2").known(0).occurrences(), 0);
  EXPECT_FALSE(fs::exists(here_ / "night2/findings"));

  // The second night's file has what that night only knew of.
  EXPECT_EQ(Night(3, "f,i", {"--known=night2/known.json"}), 1) << output_;
  ASSERT_EQ(Summary("night3").findings_size(), 1);
  EXPECT_THAT(Summary("night3").findings(0).operations(), testing::ElementsAre("OpBitReverse"));
  EXPECT_THAT(output_, Not(HasSubstr(first)));

  EXPECT_EQ(Night(4, "i", {"--known=night1", "--known=night3"}), 0) << output_;
  EXPECT_THAT(output_, HasSubstr("gone: " + first));
  EXPECT_THAT(Read("night4/known.json"), Not(HasSubstr(first)));

  EXPECT_EQ(Night(4, "i", {"--known=night1"}), 2);
  EXPECT_THAT(output_, HasSubstr("other known bugs"));
}

TEST_F(Nightly, DoesNotReduceAKnownBugOfVariantsAgain) {
  const Arguments common = {kSmall, Planted("crash,wrong"), "--variants=8"};
  const auto night = [&](Arguments arguments) {
    arguments.insert(arguments.end(), common.begin(), common.end());
    return Run(arguments);
  };
  ASSERT_EQ(night({"--out=night1", "--seed=1"}), 1) << output_;
  ASSERT_EQ(Summary("night1").findings_size(), 2) << output_;
  EXPECT_EQ(night({"--out=night2", "--seed=100", "--known=night1"}), 0) << output_;
  const proto::Summary summary = Summary("night2");
  for (const proto::KnownBug& bug : summary.known()) EXPECT_GT(bug.occurrences(), 0);
  for (const proto::Bucket& bucket : summary.buckets()) {
    for (const proto::Bucket::Member& member : bucket.members()) {
      for (const proto::Finding& finding : member.findings()) EXPECT_FALSE(finding.is_reduced());
    }
  }
}

TEST_F(Nightly, TakesAListAsAnEditorSavesItAndNamesADamagedOne) {
  ASSERT_EQ(Night(1, "f"), 1) << output_;
  const std::string list = Read("night1/known.json");
  Write("saved.json", "\xEF\xBB\xBF" + absl::StrReplaceAll(list, {{"\n", "\r\n"}}));
  EXPECT_EQ(Night(2, "f", {"--known=saved.json"}), 0) << output_;

  Write("cut.json", absl::StrReplaceAll(list, {{"\"module\": \"AwIj", "\"module\": \"AAAA"}}));
  EXPECT_EQ(Night(3, "f", {"--known=cut.json"}), 2);
  EXPECT_THAT(output_, HasSubstr(Summary("night1").findings(0).id()));
  EXPECT_EQ(Night(4, "f", {"--known=night1/summary.json"}), 2);
  EXPECT_THAT(output_, HasSubstr("a campaign's folder or its known.json"));
  EXPECT_EQ(Night(4, "f", {"--known=missing"}), 2);
}

TEST_F(Nightly, SaysWhichBuildsHaveABugAndBisectsIt) {
  ASSERT_EQ(Night(1, "f", {Planted("none"), Planted("f,z")}), 1) << output_;
  ASSERT_EQ(Summary("night1").findings_size(), 1);
  const proto::Finding finding = Summary("night1").findings(0);
  const auto has = [](proto::Recheck::State state) {
    return testing::Property(&proto::Recheck::state, state);
  };
  EXPECT_THAT(finding.builds(),
              testing::ElementsAre(has(proto::Recheck::FIXED), has(proto::Recheck::STILL_THERE),
                                   has(proto::Recheck::STILL_THERE)));

  fs::rename(here_ / "night1", here_ / "out");
  EXPECT_EQ(Repro(finding, {"--bisect"}), 1) << output_;
  EXPECT_EQ(Repro(finding, {"--bisect", Planted("none")}), 0) << output_;
  EXPECT_EQ(Repro(finding, {"--bisect", "--target=cmd:false {in} {out}"}), 125) << output_;
  EXPECT_EQ(Repro(finding, {"--bisect", "--target=cmd:./not-built {in} {out}"}), 125) << output_;
  EXPECT_EQ(Repro(finding), 0) << output_;
}

TEST_F(Nightly, NamesTheStageAtFaultUnlessItIsAHelper) {
  const std::string planted = Planted("wrong").substr(std::string_view("--target=").size());
  ASSERT_EQ(Run({kSmall, "--seed=1", "--variants=3",
                 absl::StrCat("--target=cmd:cp {in} {out} | ", planted, " | cmd:cp {in} {out}")}),
            1)
      << output_;
  EXPECT_EQ(Summary().findings(0).culprit(), "planted_target");
  EXPECT_TRUE(fs::exists(PathOf(Summary().findings(0)) / "emitted.1.spv"));

  EXPECT_NE(Run({kSmall, "--seed=1", "--variants=3", "--out=helped",
                 "--target=cmd:cp {in} {out} | helper:" + planted}),
            1)
      << output_;
  EXPECT_EQ(Summary("helped").set_apart(0).standing(), proto::HELPER_FAILS);
}

TEST_F(Nightly, RefusesFlagsThatWouldDoNothing) {
  EXPECT_EQ(Run({"--target=spirv-opt", "--compile-only"}), 2);
  EXPECT_THAT(output_, HasSubstr("no target is one"));
  EXPECT_EQ(Run({"--sources=programs", "--max-transformations=5"}), 2);
  EXPECT_THAT(output_, HasSubstr("for variants and mutants"));
}

}  // namespace
}  // namespace morph
