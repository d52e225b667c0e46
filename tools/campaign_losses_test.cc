// The ways in which a campaign could lose a bug, or pass in silence.

#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "execution/vulkan/faulty_driver.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/campaign_fixture.h"

namespace morph {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using vulkan::Fault;

class CampaignLosses : public CampaignFixture {
 protected:
  proto::Finding Find(std::string_view faults, Arguments more = {}) {
    more.insert(more.end(), {kSmall, "--seed=8", "--variants=3", Planted(faults)});
    EXPECT_EQ(Run(more), 1) << output_;
    return Summary().findings().at(0);
  }
  void CopyExample(const std::string& name, const fs::path& folder) const {
    Write(folder / name, ReadFile(kRunfiles / "examples" / name).value());
  }
  int RunOnDriver(Fault fault, Arguments more = {}) {
    variables_[vulkan::kFaultVariable] = absl::StrCat(fault);
    variables_[vulkan::kLossesVariable] = here_ / "losses";
    more.insert(more.end(), {kSmall, "--seed=9", "--variants=3", "--jobs=1",
                             "--target=vulkan:" + (kRunfiles / vulkan::kFaultyDriver).string()});
    return Run(more);
  }
};

TEST_F(CampaignLosses, KeepsBugsApartAndMendingOneLeavesTheOthers) {
  Write("three.spv", ModuleBytes(ComputeModule(R"(
      layout(binding = 0) buffer B { int a, b, least; uint reversed, either; };
      void main() {
        least = min(-1 - (a & 7), b & 7);
        reversed = bitfieldReverse(uint(a) | 3u);
        bool p = a == a, q = b != b;
        either = p || q ? 4 : 5;
      })")));
  EXPECT_EQ(Run({"three.spv", "--seed=1", "--variants=1", Planted("b,f,i")}), 1);
  EXPECT_EQ(Summary().findings_size(), 3) << output_;
  for (const char* rest : {"f,i", "b,i", "b,f"}) {
    EXPECT_EQ(Run({"--recheck", Planted(rest)}), 1);
    EXPECT_THAT(output_, HasSubstr("1 of 3 findings are fixed"));
  }
}

TEST_F(CampaignLosses, GivesTwoBuildsBugOneId) {
  const std::string id = Find("crash", {"--out=out"}).id();
  fs::copy_file(kRunfiles / "campaign/planted_target", here_ / "other-build");
  fs::rename(here_ / kSmall, here_ / "renamed.spv");
  Run({"renamed.spv", "--seed=8", "--variants=3", Planted("crash"),
       "--target=cmd:./other-build crash {in} {out}", "--out=both"});
  const proto::Summary both = Summary("both");
  ASSERT_EQ(both.findings_size(), 1) << output_;
  EXPECT_EQ(both.findings(0).id(), id);
  EXPECT_EQ(both.findings(0).targets_size(), 2);
  EXPECT_EQ(Run({"--out=both", "--recheck", Planted("none"), Planted("crash")}), 1) << output_;
}

TEST_F(CampaignLosses, ReportsAnOriginalThatTheLinkedOptimiserMiscompiles) {
  Write("a.spv", ModuleBytes(ComputeModule(R"(
      layout(binding = 0) buffer B { int rounds; int result; };
      bool off() { uint z = 0u; return bool(z); }
      bool alsoOff(int p, int q) { uint z = 0u; return bool(z); }
      void main() {
        int start = 0, bit = 0, mask = 0;
        for (int r = 0; r <= (rounds & 3); r++) {
          if (off()) {
            if (alsoOff(rounds, r)) continue;
            break;
          } else {
            mask = start;
            for (int s = 0; s < 3; s++) bit = 4;
            mask = bit | mask;
          }
        }
        result = mask;
      })")));
  EXPECT_EQ(Run({"a.spv", "--seed=1", "--variants=1", "--target=spirv-opt:-O"}), 1) << output_;
  const proto::Finding finding = Summary().findings().at(0);
  EXPECT_EQ(finding.verdict(), proto::WRONG_RESULT);
  EXPECT_EQ(finding.reduced_flags_size(), 1);
  EXPECT_TRUE(finding.is_reduced());
}

TEST_F(CampaignLosses, DoesNotPassWhenNothingWasJudged) {
  Write("ub.spv",
        ModuleBytes(ComputeModule(
            "layout(binding = 0) buffer B { int d; }; void main() { d = 9 / (d - d); }")));
  EXPECT_EQ(Run({"ub.spv", "--variants=2", Planted("none")}), 2);
  EXPECT_THAT(output_,
              AllOf(HasSubstr("2 compiled, 0 run and 0 judged"), HasSubstr("division by zero")));
  for (const char* file : {"out/report.html", "out/summary.json"})
    EXPECT_THAT(Read(file), HasSubstr("division by zero"));

  EXPECT_EQ(Run({kSmall, "--seed=8", "--variants=3", Planted("huge"), "--out=huge"}), 0);
  EXPECT_THAT(output_, AllOf(HasSubstr("larger than the limit"), HasSubstr("warning: skipped")));
}

TEST_F(CampaignLosses, SaysFixedOnlyIfTheTestRanAndWentWell) {
  const proto::Finding wrong = Find("wrong");
  const std::string slow =
      absl::StrCat("--target=cmd:sh -c 'sleep 0.2; \"$0\" \"$@\"' '",
                   (kRunfiles / "campaign/planted_target").string(), "' wrong {in} {out}");
  EXPECT_EQ(Repro(wrong, {slow, "--timeout=50ms"}), 2) << output_;
  EXPECT_EQ(Repro(wrong, {slow, "--timeout=60s"}), 0) << output_;
  EXPECT_EQ(Repro(wrong, {"--target=cmd:true {in}"}), 2) << output_;
  fs::remove_all(PathOf(wrong) / "duplicates");
  fs::remove(PathOf(wrong) / "inputs.case");
  EXPECT_EQ(Run({"--recheck"}), 2);
  EXPECT_THAT(output_, AllOf(HasSubstr("cannot tell"), HasSubstr("inputs.case")));

  fs::remove_all(here_ / "out");
  EXPECT_EQ(Repro(Find("truncate"), {"--target=cmd:true {in}"}), 2) << output_;
}

TEST_F(CampaignLosses, DoesNotCallGoneWhatStillCrashes) {
  variables_["SAY"] = "/src/old/fold.cc:12: assertion `ok` failed";
  const proto::Finding finding = Find("say");
  variables_["SAY"] = "/src/new/fold.cc:15: assertion `ok` failed";
  EXPECT_EQ(Repro(finding), 0) << output_;
  const std::string one_in_five = absl::StrCat(
      "--target=cmd:sh -c 'echo >>\"$CALLS\"; f=say; [ $(($(wc -l <\"$CALLS\") % 5)) = 0 ] || "
      "f=none; \"$0\" $f \"$@\"' '",
      (kRunfiles / "campaign/planted_target").string(), "' {in} {out}");
  variables_["CALLS"] = here_ / "calls";
  EXPECT_EQ(Repro(finding, {one_in_five}), 0) << output_;
  variables_["SAY"] = "assertion `other` failed";
  EXPECT_EQ(Repro(finding), 2) << output_;
}

TEST_F(CampaignLosses, FilesADeletedFindingAgainAndRechecksWithoutASummary) {
  const proto::Finding finding = Find("crash");
  const std::string reduced = Read(PathOf(finding) / "reduced.spv");
  fs::remove_all(PathOf(finding));
  EXPECT_EQ(Run({"--variants=3"}), 1);
  EXPECT_THAT(output_, HasSubstr(finding.id() + " is lost"));
  EXPECT_EQ(Read(PathOf(finding) / "reduced.spv"), reduced);

  Write("out/summary.json", "");
  for (const char* cause : {"is damaged", "no summary.json"}) {
    EXPECT_EQ(Run({"--variants=8"}), 2);
    EXPECT_THAT(output_, HasSubstr(cause));
    EXPECT_EQ(Run({"--recheck"}), 1);
    EXPECT_THAT(output_, HasSubstr(finding.id() + ": still there"));
    fs::remove(here_ / "out/summary.json");
  }
}

TEST_F(CampaignLosses, FilesWhatWaitsWhenStoppedAndReducesItOnResuming) {
  // The third crash is within the reduction.
  const std::string target = absl::StrCat(
      "--target=cmd:sh -c '\"$0\" crash \"$@\" && exit; echo >>calls; [ $(wc -l <calls) != 3 ] || "
      "{ kill -INT $PPID; sleep 60; }; exit 134' '",
      (kRunfiles / "campaign/planted_target").string(), "' {in} {out}");
  EXPECT_EQ(Run({kSmall, "--seed=9", "--variants=1", "--jobs=1", target}), 130) << output_;
  const proto::Finding cut = Summary().findings().at(0);
  EXPECT_TRUE(cut.is_cut_short());
  EXPECT_EQ(Run({"--variants=1"}), 1) << output_;
  ASSERT_EQ(Summary().findings_size(), 1);
  EXPECT_EQ(Summary().findings(0).id(), cut.id());
  EXPECT_TRUE(campaign::ReadFinding(PathOf(cut))->is_reduced());
}

TEST_F(CampaignLosses, KeepsTheVersionThatHadAFinding) {
  Find("crash", {"--target-version=cc 1"});
  Run({"--variants=5", "--target-version=cc 2"});
  EXPECT_THAT(output_, HasSubstr("was cc 1, and is now cc 2"));
  EXPECT_THAT(Read("out/report.html"), AllOf(HasSubstr(": cc 1<"), HasSubstr(">cc 2<")));
}

TEST_F(CampaignLosses, NamesEachInputThatChangedSinceItBegan) {
  for (const char* name : {"heap_sort.spv", "heap_sort.facts", "running_total.amber"})
    CopyExample(name, "in");
  for (const char* name : {"tiny_vm.spv", "bit_tricks.spv"}) CopyExample(name, "donors");
  ASSERT_EQ(Run({"in", "--donors=donors", "--variants=1", Planted("none")}), 0) << output_;
  CopyExample("tiny_vm.spv", "in");
  EXPECT_EQ(Run({"--variants=1"}), 0);
  EXPECT_THAT(output_, testing::ContainsRegex("left out .*tiny_vm.spv"));

  Write("in/heap_sort.facts", "");
  Write("in/running_total.amber",
        Read("in/running_total.amber") + "BUFFER more DATA_TYPE uint32 DATA 1 END\n");
  fs::remove(here_ / "donors/tiny_vm.spv");
  EXPECT_EQ(Run({"--variants=2"}), 2);
  EXPECT_THAT(output_, AllOf(HasSubstr("in/heap_sort.spv have changed"),
                             HasSubstr("running_total.amber have changed"),
                             HasSubstr("donors/tiny_vm.spv has changed or is missing")));
}

TEST_F(CampaignLosses, GoesOnFromAnotherFolderWhateverTheFirstWasCalled) {
  const fs::path odd = "caf\xE9\x01";
  CopyExample("tiny_vm.spv", odd / "donors");
  Write(odd / "list.txt", "donors/tiny_vm.spv\n");
  Write(odd / kSmall, Read(kSmall));
  ASSERT_EQ(Launch({kRunfiles / "tools/campaign", kSmall, "--donors=list.txt", "--variants=1",
                    "--sources=variants", "--out=../out", "--target=cmd:cp {in} {out}"},
                   here_ / odd, absl::Minutes(1))
                .code,
            0)
      << output_;
  EXPECT_EQ(Run({"--variants=2"}), 0) << output_;
  EXPECT_THAT(output_, testing::Not(HasSubstr("warning")));
}

TEST_F(CampaignLosses, KeepsTheTestThatLostADeviceAndDoesNotUseThatAgain) {
  variables_[vulkan::kStaysLostVariable] = "1";
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(RunOnDriver(Fault::kLoseDevice), 1) << output_;
    EXPECT_THAT(output_, HasSubstr("lost its device"));
    EXPECT_EQ(Read("losses"), "x");
    EXPECT_EQ(Summary().variants(), 1);
    EXPECT_TRUE(fs::exists(PathOf(Summary().findings().at(0)) / "case.amber"));
  }
  fs::remove(here_ / "losses");
  EXPECT_EQ(RunOnDriver(Fault::kLoseDevice,
                        {"--continue-after-device-loss", "--timeout=1s", "--out=gone"}),
            2);
  EXPECT_THAT(output_, HasSubstr("the device did not come back"));
  EXPECT_EQ(Summary("gone").set_apart_size(), 1);
}

TEST_F(CampaignLosses, GoesOnAfterALostDeviceIfAsked) {
  RunOnDriver(Fault::kLoseDevice);
  EXPECT_EQ(RunOnDriver(Fault::kLoseDevice, {"--continue-after-device-loss"}), 1) << output_;
  EXPECT_EQ(Summary().variants(), 3);
}

}  // namespace
}  // namespace morph
