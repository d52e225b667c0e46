// The program as users run it, against targets with planted faults.

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/folder/reading.h"
#include "core/engine/random.h"
#include "core/io/files.h"
#include "execution/process/child.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const fs::path kRunfiles = fs::current_path();
const std::string kModule = kRunfiles / "examples/gcd_modular.ssa.spv";

std::string Planted(std::string_view faults) {
  return absl::StrCat("--target=cmd:'", (kRunfiles / "campaign/planted_target").string(), "' ",
                      faults, " {in} {out}");
}

class CampaignTool : public testing::Test {
 protected:
  void SetUp() override {
    here_ = fs::path(testing::TempDir()) /
            absl::StrCat(testing::UnitTest::GetInstance()->current_test_info()->name(), " it's");
    fs::create_directories(here_);
  }

  Ending Launch(const Arguments& command, const fs::path& directory, absl::Duration limit) {
    const std::unique_ptr<Child> child = Child::Start({command, {}, directory}).value();
    const Ending ending = child->Await({.time = limit});
    output_ = child->Output();
    return ending;
  }
  Ending RunFor(absl::Duration limit, Arguments arguments) {
    arguments.insert(arguments.begin(), {kRunfiles / "tools/campaign", "--out=out", "--jobs=2"});
    return Launch(arguments, here_, limit);
  }
  int Run(const Arguments& arguments) { return RunFor(absl::Minutes(4), arguments).code; }
  int Merge(Arguments arguments) {
    arguments.insert(arguments.begin(), {kRunfiles / "tools/campaign", "--merge", "--out=out"});
    return Launch(arguments, here_, absl::Minutes(1)).code;
  }
  int Repro(const proto::Finding& finding, Arguments arguments = {}) {
    arguments.insert(arguments.begin(), {"sh", PathOf(finding) / "repro.sh"});
    return Launch(arguments, "/", absl::Minutes(1)).code;
  }

  proto::Summary Summary(const std::string& folder = "out") const {
    return campaign::ReadSummary(here_ / folder).value().value();
  }
  fs::path PathOf(const proto::Finding& finding) const {
    return here_ / "out" / campaign::PlaceOf(finding);
  }

  void ExpectFindsOnce(std::string_view fault, proto::Failure verdict,
                       Arguments more = {"--variants=24"}) {
    more.insert(more.end(), {kModule, "--seed=1", Planted(fault)});
    EXPECT_EQ(Run(more), 1) << output_;
    const proto::Summary summary = Summary();
    ASSERT_EQ(summary.findings_size(), 1) << output_;
    EXPECT_EQ(summary.set_apart_size(), 0);
    const proto::Finding& finding = summary.findings(0);
    EXPECT_EQ(finding.verdict(), verdict);
    EXPECT_GT(finding.occurrences(), 1);
    EXPECT_LE(finding.added_instructions(), 25);
    EXPECT_EQ(Repro(finding), 0) << output_;
    EXPECT_EQ(Repro(finding, {Planted("none")}), 1) << output_;

    const fs::path folder = PathOf(finding);
    Launch({kRunfiles / "tools/fuzz", folder / "original.spv", "-o", "again.spv", "--replay",
            folder / "variant.transformations"},
           here_, absl::Minutes(1));
    EXPECT_EQ(ReadFile(here_ / "again.spv").value(), ReadFile(folder / "variant.spv").value());
  }

  fs::path here_;
  std::string output_;
};

TEST_F(CampaignTool, FindsACrash) {
  ExpectFindsOnce("crash", proto::CRASH);
  EXPECT_THAT(ReadFile(here_ / "out/report.html").value(),
              AllOf(HasSubstr("&lt;b&gt;? assertion"), Not(HasSubstr("<b>?"))));
}

TEST_F(CampaignTool, FindsARejection) { ExpectFindsOnce("reject", proto::REJECTION); }

TEST_F(CampaignTool, FindsAHang) {
  ExpectFindsOnce("hang", proto::HANG, {"--variants=12", "--timeout=400ms"});
}

TEST_F(CampaignTool, FindsInvalidOutput) { ExpectFindsOnce("invalid", proto::INVALID_OUTPUT); }

TEST_F(CampaignTool, FindsAWrongResult) {
  ExpectFindsOnce("wrong", proto::WRONG_RESULT);
  const std::string script = PathOf(Summary().findings(0)) / "case.amber";
  EXPECT_EQ(Launch({kRunfiles / "tools/run", script}, here_, absl::Minutes(1)).code, 1) << output_;
}

TEST_F(CampaignTool, JudgesAMutantByItsOwnResult) {
  ExpectFindsOnce("wrong", proto::WRONG_RESULT, {"--variants=24", "--mutate"});
  EXPECT_TRUE(Summary().findings(0).mutate());
  EXPECT_EQ(Run({kRunfiles / "examples/matrix_algebra.spv", kModule, "--seed=1", "--variants=8",
                 "--mutate", "--out=good", "--target=cmd:cp {in} {out}"}),
            0)
      << output_;
  EXPECT_EQ(Summary("good").set_apart_size(), 0);
}

TEST_F(CampaignTool, FindsNothingInGoodTargets) {
  EXPECT_EQ(
      Run({kModule, kRunfiles / "examples/running_total.amber", "--seed=1", "--variants=10",
           "--target=cmd:cp {in} {out}", "--target=spirv-opt:--strip-debug", "--target=vulkan"}),
      0)
      << output_;
  const proto::Summary summary = Summary();
  EXPECT_EQ(summary.set_apart_size(), 0);
  for (const auto& target : summary.targets()) EXPECT_EQ(target.variants(), 10);
}

TEST_F(CampaignTool, SetsApartAnOriginalThatFails) {
  Run({kModule, "--seed=1", "--variants=4", Planted("crash"), "--out=first"});
  const fs::path failing =
      here_ / "first" / campaign::PlaceOf(Summary("first").findings(0)) / "variant.spv";
  Run({failing, kModule, "--seed=1", "--variants=8", Planted("crash")});
  const proto::Summary summary = Summary();
  ASSERT_EQ(summary.set_apart_size(), 1);
  EXPECT_EQ(summary.set_apart(0).standing(), proto::ORIGINAL_FAILS);
  EXPECT_EQ(summary.set_apart(0).occurrences(), 1);
  EXPECT_EQ(summary.targets(0).variants(), 4);
  EXPECT_EQ(Repro(summary.set_apart(0)), 0) << output_;
}

TEST_F(CampaignTool, DoesNotConfirmWhatDoesNotRepeat) {
  EXPECT_EQ(Run({kModule, "--variants=3", "--jobs=1",
                 "--target=cmd:sh -c 'echo {in} >>calls; test $(wc -l <calls) != 2'"}),
            0)
      << output_;
  ASSERT_EQ(Summary().set_apart_size(), 1);
  EXPECT_EQ(Summary().set_apart(0).standing(), proto::UNCONFIRMED);
}

TEST_F(CampaignTool, RefusesABadSetUp) {
  const std::pair<std::string, std::string> cases[] = {
      {"--target=cmd:no-such-program {in}", "no-such-program: No such file"},
      {"--target=cmd:false {in}", "fails on every original"},
      {"--target=cmd:true {in} {out}", "out.spv: cannot read"},
      {"--target=cmd:true", "lacks {in}"},
      {"--target=cmd:cat {in} > {out}", "needs a shell"},
      {"--target=spirv-opt:--no-such-pass", "no-such-pass"},
      {"--target=vulkan:missing.json", "missing.json"},
      {"--target=opt", "not spirv-opt"},
      {"missing.spv", "missing.spv: cannot read"},
      {"--shard=2/2", "not I/N"},
  };
  for (const auto& [argument, cause] : cases) {
    EXPECT_EQ(Run({kModule, argument}), 2);
    EXPECT_THAT(output_, HasSubstr(cause));
    EXPECT_TRUE(!fs::exists(here_ / "out") || fs::is_empty(here_ / "out"));
  }
}

TEST_F(CampaignTool, EndsTheSameWhenKilledAndResumed) {
  const Arguments arguments = {kModule, "--seed=5", "--variants=60", Planted("wrong"),
                               Planted("crash,invalid")};
  Arguments alone = arguments;
  alone.insert(alone.end(), {"--out=alone", "--jobs=1"});
  Run(alone);
  Random random(1);
  for (uint32_t most = 100; RunFor(absl::Milliseconds(random.Between(20, most)), arguments).kind ==
                            Ending::Kind::kTimedOut;) {
    most += most / 4;
  }
  proto::Summary expected = Summary("alone"), resumed = Summary();
  EXPECT_EQ(expected.findings_size(), 3);
  // Messages hold addresses.
  for (proto::Summary* summary : {&expected, &resumed}) {
    summary->clear_seconds();
    for (proto::Finding& finding : *summary->mutable_findings()) finding.clear_message();
  }
  EXPECT_EQ(resumed.DebugString(), expected.DebugString());
}

TEST_F(CampaignTool, MergesShardsToWhatOneRunFinds) {
  const auto hunt = [&](const std::string& folder, Arguments more) {
    more.insert(more.end(), {kModule, "--seed=5", Planted("wrong"), Planted("crash,invalid"),
                             "--out=" + folder});
    Run(more);
  };
  hunt("alone", {"--variants=45"});
  for (const std::string shard : {"0", "1", "2"}) {
    hunt(shard, {"--variants=45", "--shard=" + shard + "/3"});
  }
  hunt("cut short", {"--variants=9", "--shard=1/3"});

  EXPECT_EQ(Merge({"2", "lost"}), 1);
  EXPECT_THAT(output_, AllOf(HasSubstr("skipped lost"), HasSubstr("only 1 of 3 shards")));
  EXPECT_THAT(ReadFile(here_ / "out/report.html").value(), HasSubstr("on 1 of 3 shards"));
  Merge({"2", "cut short", "1", "0", "1"});
  EXPECT_THAT(output_, HasSubstr("skipped cut short: 1 is the same shard"));
  for (const Arguments& less : {Arguments{"0", "2"}, Arguments{"0", "cut short", "2"}}) {
    EXPECT_EQ(Merge(less), 2);
    EXPECT_THAT(output_, HasSubstr("it has more of shard 1/3"));
  }
  const proto::Summary merged = Summary(), alone = Summary("alone");
  EXPECT_EQ(merged.variants(), 45);
  ASSERT_EQ(merged.findings_size(), 3) << output_;
  ASSERT_EQ(alone.findings_size(), 3);
  EXPECT_EQ(std::distance(fs::directory_iterator(here_ / "out/findings"), {}), 3);
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(merged.findings(i).id(), alone.findings(i).id());
    EXPECT_EQ(merged.findings(i).seed(), alone.findings(i).seed());
    EXPECT_EQ(merged.findings(i).occurrences(), alone.findings(i).occurrences());
    EXPECT_EQ(Repro(merged.findings(i)), 0) << output_;
  }

  EXPECT_EQ(Run({}), 2);
  EXPECT_THAT(output_, HasSubstr("it is a merge"));
  EXPECT_EQ(Merge({"--out=0", "1"}), 2);
  EXPECT_THAT(output_, HasSubstr("it holds a campaign"));

  fs::resize_file(here_ / "0/summary.json", 100);
  fs::remove_all(here_ / "1/findings");
  EXPECT_EQ(Merge({"--out=damaged", "0", "1", "2"}), 1);
  EXPECT_THAT(output_, AllOf(HasSubstr("skipped 0/summary.json"), HasSubstr("skipped 1/findings")));
  EXPECT_EQ(Summary("damaged").findings_size(), Summary("2").findings_size());
}

TEST_F(CampaignTool, MergesOnlyShardsOfOneCampaign) {
  const auto hunt = [&](const std::string& folder, Arguments more) {
    more.insert(more.begin(), {kModule, "--variants=2", "--shard=1/2", "--target=cmd:true {in}",
                               "--out=" + folder});
    ASSERT_EQ(Run(more), 0) << output_;
  };
  hunt("first", {"--shard=0/2"});
  const std::pair<std::string, std::string> cases[] = {
      {"--seed=1", "another seed"},
      {"--shard=1/3", "another number of shards"},
      {"--mutate", "another setting of --mutate"},
      {"--target=cmd:cp {in} {out}", "other targets"},
      {kRunfiles / "examples/heap_sort.spv", "other modules"},
  };
  for (const auto& [argument, cause] : cases) {
    hunt("second", {argument});
    EXPECT_EQ(Merge({"first", "second"}), 2);
    EXPECT_THAT(output_, HasSubstr(cause));
    fs::remove_all(here_ / "second");
  }
}

TEST_F(CampaignTool, DoesNotTakeFindingsAsInputs) {
  fs::copy_file(kModule, here_ / "in.spv");
  EXPECT_EQ(Run({".", "--seed=1", "--variants=4", Planted("crash"), "--out=first"}), 1);
  Run({".", "--variants=1", Planted("none")});
  EXPECT_EQ(Summary().originals_size(), 1);
}

TEST_F(CampaignTool, StopsInOrderOnCtrlCAndGoesOnFromItsFolder) {
  const std::string target =
      "--target=cmd:sh -c 'echo {in} >>calls; test $(wc -l <calls) != 6 || { kill -INT $PPID; "
      "sleep 60; }'";
  EXPECT_EQ(Run({kModule, "--variants=20", "--jobs=1", target}), 130) << output_;
  EXPECT_EQ(Summary().variants(), 4);
  EXPECT_EQ(Run({"--variants=20"}), 0) << output_;
  EXPECT_EQ(Summary().variants(), 20);
  EXPECT_EQ(Summary().set_apart_size(), 0);
  EXPECT_EQ(Run({"--target=vulkan"}), 2);
  EXPECT_THAT(output_, HasSubstr("other targets"));
  EXPECT_EQ(Run({kRunfiles / "examples/heap_sort.spv"}), 2);
  EXPECT_THAT(output_, HasSubstr("other modules"));
}

TEST_F(CampaignTool, SaysWhichFindingsAreFixed) {
  Run({kModule, "--seed=1", "--variants=60", Planted("crash,invalid")});
  EXPECT_EQ(Run({"--recheck", Planted("invalid")}), 1);
  EXPECT_THAT(output_,
              AllOf(testing::ContainsRegex("crash-[0-9a-f]+: fixed"), HasSubstr("1 of 2")));
  EXPECT_EQ(Run({"--recheck", Planted("none")}), 0);
  EXPECT_EQ(Run({"--recheck", "--target=cmd:false {in}"}), 2);
}

}  // namespace
}  // namespace morph
