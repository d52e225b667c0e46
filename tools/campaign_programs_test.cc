// Campaigns on generated programs, as users run them.

#include <filesystem>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/campaign_fixture.h"

namespace morph {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kCopier[] = "--target=cmd:cp {in} {out}";

class CampaignOfPrograms : public CampaignFixture {
 protected:
  CampaignOfPrograms() { default_sources_.clear(); }

  static std::string Miscompiling(std::string_view faults) {
    return absl::StrCat("--target=cmd:'", (kRunfiles / "testing/planted/planted_compiler").string(),
                        "' ", faults, " {in} {out}");
  }
  std::set<std::string> Keys(const std::string& folder = "out") const {
    std::set<std::string> keys;
    for (const proto::Summary summary = Summary(folder);
         const proto::Finding& finding : summary.findings())
      keys.insert(finding.key());
    return keys;
  }
};

TEST_F(CampaignOfPrograms, IsTheDefaultWithoutShadersAndIsMixedInWithThem) {
  EXPECT_EQ(Run({kCopier, "--variants=3", "--seed=1"}), 0) << output_;
  EXPECT_THAT(output_, HasSubstr("seed 1: 3 programs, 0 findings"));
  EXPECT_EQ(Run({kSmall}), 2);
  EXPECT_THAT(output_, HasSubstr("takes no modules"));

  EXPECT_EQ(Run({kSmall, kCopier, "--variants=6", "--out=mixed"}), 0) << output_;
  EXPECT_THAT(output_, HasSubstr("4 variants of 1 module and 2 programs"));
  EXPECT_THAT(Summary("mixed").sources(),
              ElementsAre(proto::VARIANTS, proto::MUTANTS, proto::PROGRAMS));
  EXPECT_EQ(Run({"--out=mixed", "--sources=programs"}), 2);
  EXPECT_THAT(output_, HasSubstr("other sources"));
}

TEST_F(CampaignOfPrograms, DoesNotPassForAJudgementOfTheUsersShaders) {
  Write("undefined.spv",
        ModuleBytes(ComputeModule(
            "layout(binding = 0) buffer B { uint a; }; void main() { a /= a - a; }")));
  EXPECT_EQ(Run({"undefined.spv", kCopier, "--variants=3"}), 2) << output_;
  EXPECT_THAT(output_, HasSubstr("no variant could be judged"));
}

TEST_F(CampaignOfPrograms, RefusesATargetThatTakesNoShaderAtAll) {
  EXPECT_EQ(Run({"--target=cmd:false {in} {out}", "--variants=3"}), 2);
  EXPECT_THAT(output_, HasSubstr("an empty shader"));
}

TEST_F(CampaignOfPrograms, SeparatesBugsAndEndsTheSameHoweverItIsRun) {
  const Arguments settings = {Miscompiling("1/signed-find-umsb,1/unsigned-smul-extended"),
                              "--generators=signs", "--program-size=3000", "--seed=1"};
  const auto with = [&](Arguments more) {
    more.insert(more.begin(), settings.begin(), settings.end());
    return more;
  };
  ASSERT_EQ(Run(with({"--variants=6"})), 1) << output_;
  ASSERT_THAT(Keys(), ElementsAre(HasSubstr("OpExtInst75"), HasSubstr("OpSMulExtended")));
  EXPECT_EQ(Summary().set_apart_size(), 0);
  Run(with({"--variants=2", "--out=resumed", "--jobs=1"}));
  EXPECT_EQ(Run({"--variants=6", "--out=resumed"}), 1) << output_;
  EXPECT_EQ(Summary("resumed").buckets(0).DebugString(), Summary().buckets(0).DebugString());

  const proto::Finding finding = Summary().findings(0);
  EXPECT_EQ(finding.steps(), 1);
  EXPECT_THAT(finding.generators(), ElementsAre("signs"));
  EXPECT_LE(finding.reduced_instructions(), 35);
  EXPECT_EQ(Repro(finding), 0) << output_;
  EXPECT_EQ(Repro(finding, {kCopier}), 1) << output_;
  const fs::path folder = PathOf(finding);
  Launch({kRunfiles / "tools/fuzz", folder / "original.spv", "-o", "again.spv", "--replay",
          folder / "variant.transformations"},
         here_, absl::Minutes(1));
  EXPECT_EQ(Read("again.spv"), Read(folder / "variant.spv"));
  EXPECT_THAT(Read("out/report.html"), HasSubstr("<tr><td>signs<td>"));
}

TEST_F(CampaignOfPrograms, CanTellThatAFailureToCompileIsFixed) {
  const std::string planted = (kRunfiles / "campaign/planted_target").string();
  for (const std::string fault : {"crash", "invalid"}) {
    ASSERT_EQ(Run({absl::StrCat("--target=cmd:'", planted, "' ", fault, " {in} {out}"),
                   "--generators=array_copies,insert_chains", "--program-size=1000", "--seed=1",
                   "--variants=4", "--out=" + fault}),
              1)
        << output_;
    EXPECT_EQ(Run({"--out=" + fault, "--recheck"}), 1) << output_;
    EXPECT_EQ(Run({"--out=" + fault, "--recheck", kCopier}), 0) << output_;
  }
}

TEST_F(CampaignOfPrograms, AreWrittenForOtherHarnessesToo) {
  const auto launch = [&](Arguments command) {
    command[0] = kRunfiles / "tools" / command[0];
    return Launch(command, here_, absl::Minutes(1)).code;
  };
  ASSERT_EQ(launch({"generate", "--out=a/b", "--count=2", "--seed=4", "--steps",
                    "--generators=pairs", "--program-size=200"}),
            0)
      << output_;
  EXPECT_THAT(output_, HasSubstr("pairs: tried "));
  EXPECT_EQ(launch({"run", "a/b/5.amber"}), 0) << output_;
  EXPECT_EQ(
      launch({"fuzz", "a/b/5.empty.spv", "--replay=a/b/5.transformations", "-o", "again.spv"}), 0)
      << output_;
  EXPECT_THAT(output_, testing::Not(HasSubstr("warning")));
  EXPECT_EQ(Read("again.spv"), Read("a/b/5.spv"));
  EXPECT_EQ(launch({"generate", "--check", "--avoid=Int65"}), 2);
  EXPECT_THAT(output_, HasSubstr("'Int65' is not one of Int64"));
  EXPECT_EQ(launch({"generate"}), 2);
}

}  // namespace
}  // namespace morph
