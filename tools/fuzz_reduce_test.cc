// --reduce as users run it, but in this process.

#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "core/io/files.h"
#include "core/io/module_file.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "reducer/reducer.h"
#include "tools/fuzz_driver.h"

namespace morph {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

// The first word of an OpSLessThan, which has five.
const std::vector<std::string> kHasLessThan = {"--", "sh", "-c",
                                               "od -An -tx4 -v \"$0\" | grep -q 000500b1"};

class ReduceTool : public testing::Test {
 protected:
  int Run(std::vector<std::string> flags, const std::vector<std::string>& test) {
    flags.insert(flags.begin(), {"--reduce", "examples/heap_sort.spv", "-o", output_});
    flags.insert(flags.end(), test.begin(), test.end());
    std::ostringstream printed;
    const int code = RunFuzzTool(flags, {printed, printed});
    printed_ = printed.str();
    return code;
  }

  const std::string stem_ =
      testing::TempDir() + testing::UnitTest::GetInstance()->current_test_info()->name();
  std::string output_ = stem_ + ".spv";
  std::string printed_;
};

TEST_F(ReduceTool, WritesReadableTextIfTheNameAsksForIt) {
  output_ = stem_ + ".spvasm";
  ASSERT_EQ(Run({}, kHasLessThan), 0) << printed_;
  EXPECT_THAT(printed_, HasSubstr("instructions to 14 in"));
  EXPECT_THAT(ReadFile(output_).value(), HasSubstr("%sless_than = OpSLessThan %bool"));
  EXPECT_EQ(InstructionCount(ReadModuleFile(output_).value()), 14);
}

TEST_F(ReduceTool, TakesSpirvReducesFlags) {
  ASSERT_EQ(Run({"--step-limit=2", "--temp-file-prefix=" + stem_, "--target-function=0",
                 "--fail-on-validation-error", "--relax-block-layout"},
                kHasLessThan),
            0)
      << printed_;
  EXPECT_THAT(printed_, HasSubstr("best so far: the limit of 2 calls"));
  EXPECT_TRUE(fs::exists(output_));
  EXPECT_TRUE(fs::exists(stem_ + "0003.spv"));
  EXPECT_FALSE(fs::exists(stem_ + "0004.spv"));
}

TEST_F(ReduceTool, NamesTheLikelyMistake) {
  EXPECT_EQ(Run({}, {"false"}), 2);
  EXPECT_THAT(printed_, AllOf(HasSubstr("the input is not interesting"), HasSubstr("exit with 0")));
  EXPECT_EQ(Run({}, {"true"}), 2);
  EXPECT_THAT(printed_, AllOf(HasSubstr("an empty module"), HasSubstr("--allow-empty")));
  EXPECT_EQ(Run({"--timeout=10ms"}, {"--", "sh", "-c", "sleep 5"}), 2);
  EXPECT_THAT(printed_, HasSubstr("Raise --timeout"));
  EXPECT_EQ(Run({}, {}), 2);
  EXPECT_THAT(printed_, HasSubstr("--reduce needs a test"));
  EXPECT_EQ(Run({"--target-function=1"}, {"true"}), 2);
  EXPECT_THAT(printed_, HasSubstr("no function has the id 1"));
  EXPECT_EQ(Run({"--seed=1"}, {"true"}), 2);
  EXPECT_THAT(printed_, HasSubstr("--seed: unknown flag"));
  EXPECT_FALSE(fs::exists(output_));
  EXPECT_EQ(Run({"--allow-empty"}, {"true"}), 0) << printed_;
}

}  // namespace
}  // namespace morph
