#include <filesystem>
#include <string>

#include "campaign/report/counts.h"
#include "campaign/report/finding_files.h"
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
  ASSERT_EQ(WriteReport(testing::TempDir(), summary), absl::OkStatus());
  EXPECT_THAT(ReadFile(std::filesystem::path(testing::TempDir()) / "report.html").value(),
              AllOf(HasSubstr("3 variants: %12 divides by &lt;zero&gt;"),
                    HasSubstr("sky.spv</code>: it is a vertex shader"),
                    HasSubstr("no variant could be judged")));
  // Compiling is all that is asked of a command that writes nothing.
  record.set_gives_results(false);
  EXPECT_FALSE(HasJudgedNothing(record, summary));
}

TEST(Report, AFindingHasEveryStagesModuleAndShowsTheReducedOne) {
  const Words first = ComputeModule("void main() { int x = 1; }"),
              last = ComputeModule("void main() {}");
  Evidence evidence = {Original::Create("m", first).value()->AsTest()};
  evidence.judgement.outputs = {{.module = first}, {.module = last}, Crash()};
  Reproducer reproducer = {.variant = evidence, .reduced = evidence};
  reproducer.reduced.test = TestOf(last, {});
  const Files files = FindingFiles({}, reproducer, FakeTarget(Product::kModule, Copy));
  EXPECT_EQ(files.at("emitted.1.spv"), ModuleBytes(first));
  EXPECT_EQ(files.at("emitted.spv"), ModuleBytes(last));
  EXPECT_EQ(files.at("reduced.spv"), ModuleBytes(last));
  EXPECT_THAT(files.at("issue.md"),
              AllOf(HasSubstr("fake reduced"), HasSubstr("%main = OpFunction %void")));
}

}  // namespace
}  // namespace morph::campaign
