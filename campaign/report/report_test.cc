#include <filesystem>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "campaign/report/builds.h"
#include "campaign/report/counts.h"
#include "campaign/report/finding_files.h"
#include "campaign/report/junit.h"
#include "campaign/report/page.h"
#include "campaign/sources/originals.h"
#include "campaign/targets/fake_stage.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Three builds, of which the first has shown the one finding.
proto::Summary ThreeBuilds() {
  proto::Summary summary;
  summary.set_variants(5);
  for (const char* version : {"1.2", "1.3", "2.0"}) {
    proto::Summary::TargetRecord& record = *summary.add_targets();
    record.mutable_target()->set_name(
        absl::StrCat("cmd:/opt/compilers/", version, "/bin/cc {in} -o {out}"));
    record.set_compiled(5);
  }
  proto::Finding& finding = *summary.add_findings();
  finding.set_id("crash-1");
  finding.set_standing(proto::CONFIRMED);
  finding.set_verdict(proto::CRASH);
  *finding.mutable_target() = *finding.add_targets() = summary.targets(0).target();
  return summary;
}

std::string PageOf(const proto::Summary& summary) {
  EXPECT_EQ(WriteReport(testing::TempDir(), summary), absl::OkStatus());
  return ReadFile(std::filesystem::path(testing::TempDir()) / "report.html").value();
}

TEST(Report, SaysWhatWasNotJudgedAndWhy) {
  proto::Summary summary;
  summary.set_variants(3);
  proto::Summary::TargetRecord& record = *summary.add_targets();
  record.mutable_target()->set_name("cc");
  record.set_gives_results(true);
  record.set_compiled(3);
  CountShortfall("%12 divides by <zero>", 1, record);
  CountShortfall("%7 divides by <zero>\nand more", 2, record);
  summary.add_originals()->set_name("sky.spv");
  summary.mutable_originals(0)->add_records()->set_shortfall("it is a vertex shader");

  EXPECT_EQ(DescribeCounts(summary),
            "cc: of 3 variants, 3 compiled, 0 run and 0 judged; results judged for 0 of 1 module\n"
            "  3 not judged: %12 divides by <zero>\n");
  EXPECT_THAT(Caveats(summary), ElementsAre("no variant could be judged on cc"));
  EXPECT_THAT(PageOf(summary), AllOf(HasSubstr("3 variants: %12 divides by &lt;zero&gt;"),
                                     HasSubstr("sky.spv</code>: it is a vertex shader"),
                                     HasSubstr("no variant could be judged")));
  EXPECT_THAT(JunitXml(summary), HasSubstr(R"(tests="1" failures="0" errors="1")"));
  // Compiling is all that is asked of a command that writes nothing.
  record.set_gives_results(false);
  EXPECT_FALSE(HasJudgedNothing(record, summary));
}

TEST(Report, SaysInOneRowWhichBuildsHaveAFinding) {
  proto::Summary summary = ThreeBuilds();
  EXPECT_THAT(ShortNames(summary), ElementsAre("1.2", "1.3", "2.0"));
  EXPECT_THAT(PageOf(summary), HasSubstr(R"(<span><span class="build has">1.2</span></span>)"));
  for (const auto state : {proto::Recheck::STILL_THERE, proto::Recheck::FIXED}) {
    proto::Recheck& build = *summary.mutable_findings(0)->add_builds();
    build.set_state(state);
    *build.mutable_target() = summary.targets(summary.findings(0).builds_size()).target();
  }
  EXPECT_THAT(PageOf(summary),
              AllOf(HasSubstr(R"(data-targets="0 1")"),
                    HasSubstr(R"(has">1.3</span><span class="build lacks">not 2.0<)")));
}

TEST(Report, DoesNotBlameANewBuildForWhatAnOldOneOfItsNameHad) {
  proto::Summary summary = ThreeBuilds();
  proto::KnownBug bug;
  *bug.mutable_finding() = summary.findings(0);
  bug.set_state(proto::Recheck::STILL_THERE);
  EXPECT_EQ(BuildsOf(bug, summary)[0], proto::Recheck::STILL_THERE);
  summary.mutable_targets(0)->mutable_target()->set_version("newer");
  EXPECT_EQ(BuildsOf(bug, summary)[0], proto::Recheck::CANNOT_TELL);
}

TEST(Report, TellsNewFromKnownAndFixedAndFromAHelpersFault) {
  proto::Summary summary = ThreeBuilds();
  for (const auto state : {proto::Recheck::STILL_THERE, proto::Recheck::FIXED})
    summary.add_known()->set_state(state);
  summary.add_set_apart()->set_standing(proto::HELPER_FAILS);
  EXPECT_THAT(PageOf(summary),
              AllOf(HasSubstr("<b>1 new finding</b>, 1 known, 1 fixed and 1 set apart"),
                    HasSubstr(">new (1)"), HasSubstr(">known (1)"), HasSubstr(">fixed (1)"),
                    HasSubstr("faults of helpers")));
  EXPECT_THAT(ReadFile(std::filesystem::path(testing::TempDir()) / "junit.xml").value(),
              HasSubstr(R"(tests="6" failures="1" errors="0" skipped="2")"));
  summary.add_set_apart()->set_standing(proto::OUR_FAULT);
  EXPECT_THAT(JunitXml(summary), HasSubstr(R"(failures="1" errors="1")"));
}

TEST(Report, ChartsFindingsByTimeOrElseByTest) {
  proto::Summary summary = ThreeBuilds();
  summary.set_seconds(100);
  summary.mutable_findings(0)->set_variant_number(4);
  EXPECT_THAT(PageOf(summary), AllOf(HasSubstr("left:80.00%"), HasSubstr("found>test 4<")));
  (*summary.mutable_found_at())["crash-1"] = 25;
  EXPECT_THAT(PageOf(summary), AllOf(HasSubstr("left:25.00%"), HasSubstr("found>25s<")));
}

TEST(Report, WritesXmlWhateverACompilerPrinted) {
  proto::Summary summary = ThreeBuilds();
  summary.mutable_findings(0)->set_message("\x01<a b=\"&\">]]>\xEF\xBF\xBF\x1B[0m");
  EXPECT_THAT(JunitXml(summary),
              AllOf(HasSubstr(R"(<failure message="&lt;a b=&quot;&amp;&quot;&gt;]]&gt;?">)"),
                    Not(HasSubstr("\x01"))));
}

TEST(Report, AFindingHasEveryStagesModuleAndShowsTheReducedOne) {
  const Words first = ComputeModule("void main() { int x = 1; }"),
              last = ComputeModule("void main() {}");
  Evidence evidence = {Original::Create("m", first).value()->AsTest()};
  evidence.judgement.outputs = {{.module = first},
                                {.text = Text{"glsl", "a"}},
                                {.text = Text{"glsl", "b"}},
                                {.module = last},
                                Crash()};
  Reproducer reproducer = {.variant = evidence, .reduced = evidence};
  reproducer.reduced.test = TestOf(last, {});
  Target target = FakeTarget(Product::kModule, Copy);
  while (target.stages().size() < 5)
    target.Append(std::make_unique<FakeStage>(Product::kModule, Copy));
  const Files files = FindingFiles({}, reproducer, target);
  EXPECT_EQ(files.at("emitted.2.glsl"), "a");
  EXPECT_EQ(files.at("emitted.glsl"), "b");
  EXPECT_EQ(files.at("emitted.1.spv"), ModuleBytes(first));
  EXPECT_EQ(files.at("emitted.spv"), ModuleBytes(last));
  EXPECT_EQ(files.at("reduced.spv"), ModuleBytes(last));
  EXPECT_THAT(files.at("reduced.spvasm"), HasSubstr("%main = OpFunction %void"));
  // Names would give this module other ids.
  EXPECT_THAT(files.at("issue.md"), AllOf(HasSubstr("fake reduced"), HasSubstr("%4 = OpFunction")));
}

}  // namespace
}  // namespace morph::campaign
