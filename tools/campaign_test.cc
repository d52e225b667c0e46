// The program as users run it, against targets with planted faults.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/engine/random.h"
#include "core/io/files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/campaign_fixture.h"

namespace morph {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class CampaignTool : public CampaignFixture {
 protected:
  void ExpectFindsOnce(std::string_view fault, proto::Failure verdict,
                       Arguments more = {"--variants=12"}) {
    more.insert(more.begin(), {kSmall, "--seed=7", Planted(fault)});
    EXPECT_EQ(Run(more), 1) << output_;
    const proto::Summary summary = Summary();
    ASSERT_EQ(summary.findings_size(), 1) << output_;
    EXPECT_EQ(summary.set_apart_size(), 0);
    const proto::Finding& finding = summary.findings(0);
    EXPECT_EQ(finding.verdict(), verdict);
    EXPECT_GT(finding.occurrences(), 1);
    EXPECT_LE(finding.added_instructions(), 30);
    EXPECT_TRUE(finding.is_reduced());
    EXPECT_LE(finding.reduced_instructions(), 40);
    EXPECT_EQ(campaign::ReadFinding(PathOf(finding))->DebugString(), finding.DebugString());
    EXPECT_EQ(Repro(finding), 0) << output_;
    EXPECT_EQ(Repro(finding, {PathOf(finding) / "reduced.spvasm"}), 0) << output_;
    EXPECT_EQ(Repro(finding, {PathOf(finding) / "original.spv"}), 1) << output_;
    EXPECT_EQ(Repro(finding, {Planted("none")}), 1) << output_;

    const fs::path folder = PathOf(finding);
    Launch({kRunfiles / "tools/fuzz", folder / "original.spv", "-o", "again.spv", "--replay",
            folder / "variant.transformations"},
           here_, absl::Minutes(1));
    EXPECT_EQ(ReadFile(here_ / "again.spv").value(), ReadFile(folder / "variant.spv").value());
  }
};

TEST_F(CampaignTool, FindsACrash) {
  ExpectFindsOnce("crash", proto::CRASH);
  EXPECT_THAT(ReadFile(here_ / "out/report.html").value(),
              AllOf(HasSubstr("&lt;b&gt;? assertion"), Not(HasSubstr("<b>?"))));
}

TEST_F(CampaignTool, FindsARejection) { ExpectFindsOnce("reject", proto::REJECTION); }

TEST_F(CampaignTool, FindsAHang) {
  ExpectFindsOnce("hang", proto::HANG, {"--variants=12", "--timeout=150ms"});
}

TEST_F(CampaignTool, FindsInvalidOutput) { ExpectFindsOnce("invalid", proto::INVALID_OUTPUT); }

TEST_F(CampaignTool, FindsAWrongResult) {
  ExpectFindsOnce("wrong", proto::WRONG_RESULT, {"--variants=2"});
  for (const char* name : {"case.amber", "reduced.amber"}) {
    const std::string script = PathOf(Summary().findings(0)) / name;
    EXPECT_EQ(Launch({kRunfiles / "tools/run", script}, here_, absl::Minutes(1)).code, 1)
        << output_;
  }
}

TEST_F(CampaignTool, JudgesAMutantByItsOwnResult) {
  ExpectFindsOnce("wrong", proto::WRONG_RESULT, {"--variants=6", "--seed=1", "--mutate"});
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

TEST_F(CampaignTool, BlamesATargetOnlyForWhatIsCertain) {
  const fs::path shaders = kRunfiles / "testing/verdicts";
  const auto source = [&](const char* name) {
    const std::string text = ReadFile(shaders / name).value();
    return text.substr(text.find('\n') + 1);
  };
  Write("frozen.spv", ModuleBytes(ComputeModule(source("frozen_constant.comp"))));
  Write("sum.spv", ModuleBytes(FragmentModule(source("mod_phi.frag"))));
  const Arguments right[] = {
      {"frozen.spv", "--target=spirv-opt:--freeze-spec-const"},
      {shaders / "fragile_branch.spvasm", "frozen.spv", "--target=spirv-opt:-O"},
      {"sum.spv", shaders / "signed_zero.amber", "--target=vulkan"},
  };
  for (Arguments arguments : right) {
    arguments.insert(arguments.end(), {"--seed=1", "--variants=4"});
    EXPECT_EQ(Run(arguments), 0) << output_;
    fs::remove_all(here_ / "out");
  }

  // A wrong range of slots is either a finding, or said to be beyond judging.
  Write("slots.spv", ModuleBytes(ComputeModule(source("atomic_slots.comp"))));
  Write("bad.spv", ModuleBytes(ComputeModule("#define BAD\n" + source("atomic_slots.comp"))));
  EXPECT_NE(Run({"slots.spv", "--seed=1", "--variants=2",
                 "--target=cmd:sh -c 'cp bad.spv $1' {in} {out}"}),
            0)
      << output_;
}

TEST_F(CampaignTool, ReportsACrashOnAnOriginalAndSetsARejectionApart) {
  Write("borrow.spv", ModuleBytes(ComputeModule("layout(binding = 0) buffer B { uint a, b; }; void "
                                                "main() { a = usubBorrow(a, 3, b); }")));
  Run({"borrow.spv", kSmall, "--seed=1", "--variants=2", Planted("reject"), "--out=first"});
  ASSERT_EQ(Summary("first").set_apart_size(), 1) << output_;
  EXPECT_EQ(Summary("first").targets(0).variants(), 1);
  EXPECT_EQ(Summary("first").set_apart(0).standing(), proto::ORIGINAL_FAILS);

  // With nothing to vary, it does not wait for the time to pass.
  Write("shift.spv", ModuleBytes(ComputeModule("layout(binding = 0) buffer B { uint a; bool b; }; "
                                               "void main() { a = (b ? 1u : 2u) << a; }")));
  EXPECT_EQ(Run({"shift.spv", "--time=1h", Planted("y")}), 1) << output_;
  ASSERT_EQ(Summary().findings_size(), 1);
  const proto::Finding finding = Summary().findings(0);
  EXPECT_EQ(finding.steps(), 0);
  EXPECT_TRUE(finding.is_reduced());
  EXPECT_EQ(Repro(finding), 0) << output_;
  EXPECT_EQ(Repro(finding, {Planted("none")}), 1) << output_;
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
      {"--target=opt", "not one of cmd:"},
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
  // A killed campaign leaves its scratch folders behind.
  variables_["TMPDIR"] = testing::TempDir();
  const Arguments arguments = {kSmall, "--seed=5", "--variants=4", Planted("wrong"),
                               Planted("crash,invalid")};
  Arguments alone = arguments;
  alone.insert(alone.end(), {"--out=alone", "--jobs=1"});
  Run(alone);
  // The limit grows, so that a slow machine gets there too.
  Random random(1);
  int kills = 0;
  for (uint32_t most = 40; RunFor(absl::Milliseconds(random.Between(10, most)), arguments).kind ==
                           Ending::Kind::kTimedOut;) {
    most += ++kills < 20 ? most / 16 : most / 3;
  }
  EXPECT_GE(kills, 20);
  RecordProperty("kills", kills);
  proto::Summary expected = Summary("alone"), resumed = Summary();
  EXPECT_EQ(expected.findings_size(), 3);
  // Messages hold addresses.
  for (proto::Summary* summary : {&expected, &resumed}) {
    summary->clear_seconds();
    summary->clear_found_at();
    for (proto::Finding& finding : *summary->mutable_findings()) finding.clear_message();
    for (proto::Bucket& bucket : *summary->mutable_buckets()) {
      bucket.clear_message();
      for (proto::Bucket::Member& member : *bucket.mutable_members()) {
        for (proto::Finding& finding : *member.mutable_findings()) finding.clear_message();
      }
    }
  }
  EXPECT_EQ(resumed.DebugString(), expected.DebugString());
  const auto modules_in = [&](const fs::path& folder) {
    std::map<fs::path, std::string> modules;
    for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
      if (path.extension() == ".spv") modules[path.lexically_relative(folder)] = Read(path);
    }
    return modules;
  };
  EXPECT_TRUE(modules_in(here_ / "out") == modules_in(here_ / "alone"));
}

TEST_F(CampaignTool, MergesShardsToWhatOneRunFinds) {
  const auto hunt = [&](const std::string& folder, Arguments more) {
    more.insert(more.end(), {kSmall, "--seed=5", Planted("wrong"), Planted("crash,invalid"),
                             "--out=" + folder});
    Run(more);
  };
  hunt("alone", {"--variants=6"});
  for (const std::string shard : {"0", "1", "2"}) {
    hunt(shard, {"--variants=6", "--shard=" + shard + "/3"});
  }
  hunt("cut short", {"--variants=3", "--shard=1/3"});

  EXPECT_EQ(Merge({"2", "lost"}), 1);
  EXPECT_THAT(output_, AllOf(HasSubstr("skipped lost"), HasSubstr("only 1 of 3 shards")));
  EXPECT_THAT(ReadFile(here_ / "out/report.html").value(), HasSubstr("on 1 of 3 shards"));
  Merge({"2", "cut short", "1", "0", "1"});
  EXPECT_THAT(output_, HasSubstr("skipped cut short: 1 is the same shard"));
  EXPECT_THAT(output_, Not(HasSubstr("still to be reduced")));
  for (const Arguments& less : {Arguments{"0", "2"}, Arguments{"0", "cut short", "2"}}) {
    EXPECT_EQ(Merge(less), 2);
    EXPECT_THAT(output_, HasSubstr("it has more of shard 1/3"));
  }
  const proto::Summary merged = Summary(), alone = Summary("alone");
  EXPECT_EQ(merged.variants(), 6);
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
  const proto::Summary last = Summary("2");
  ASSERT_GE(last.findings_size(), 2);
  fs::remove_all(here_ / "2" / campaign::PlaceOf(last.findings(0)));
  EXPECT_EQ(Merge({"--out=damaged", "0", "2"}), 1);
  EXPECT_THAT(output_, AllOf(HasSubstr("skipped 0/summary.json"),
                             HasSubstr(last.findings(0).id() + " is lost")));
  EXPECT_EQ(Summary("damaged").findings_size(), last.findings_size() - 1);
}

TEST_F(CampaignTool, MergesOnlyShardsOfOneCampaign) {
  const auto hunt = [&](const std::string& folder, Arguments more) {
    more.insert(more.begin(), {kModule, "--variants=2", "--shard=1/2", "--target=cmd:true {in}",
                               "--out=" + folder});
    ASSERT_EQ(Run(more), 0) << output_;
  };
  hunt("first", {"--shard=0/2"});
  EXPECT_EQ(Merge({"--out=whole", "first"}), 0);
  EXPECT_EQ(Merge({"--out=part", "first", "unreadable"}), 2);
  const std::pair<std::string, std::string> cases[] = {
      {"--seed=1", "another seed"},
      {"--shard=1/3", "another number of shards"},
      {"--relax-block-layout", "other flags for the validator"},
      {"--mutate", "other sources"},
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
  EXPECT_EQ(Run({".", "--seed=1", "--variants=8", Planted("crash"), "--out=first"}), 1);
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
  Run({kSmall, "--seed=7", "--variants=4", Planted("crash,invalid")});
  EXPECT_EQ(Run({"--recheck", Planted("invalid")}), 1);
  EXPECT_THAT(output_,
              AllOf(testing::ContainsRegex("crash-[0-9a-f]+: fixed"), HasSubstr("1 of 2")));
  const proto::Summary summary = Summary();
  for (const proto::Finding& finding : summary.findings()) {
    EXPECT_EQ(finding.recheck().state(), finding.verdict() == proto::CRASH
                                             ? proto::Recheck::FIXED
                                             : proto::Recheck::STILL_THERE);
    EXPECT_EQ(campaign::ReadFinding(PathOf(finding))->recheck().state(), finding.recheck().state());
  }
  EXPECT_THAT(Read("out/report.html"), HasSubstr("Rechecked"));
  EXPECT_EQ(Run({"--recheck", Planted("none")}), 0);
  EXPECT_EQ(Run({"--recheck", "--target=cmd:false {in}"}), 2);
}

}  // namespace
}  // namespace morph
