#include "mutator/oracle.h"

#include <cstdint>
#include <string>
#include <vector>

#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

using testing::HasSubstr;
using enum Compilation::Verdict;

std::vector<uint32_t> Storing(const std::string& value) {
  return ComputeModule("layout(binding = 0) buffer B { int x, y; }; void main() { y = " + value +
                       "; }");
}

TEST(Oracle, TellsAWrongResultFromAnotherWayToTheRightOne) {
  EXPECT_EQ(JudgeCompilation(Storing("x * 2"), Storing("x + x")).verdict, kCorrect);
  const Compilation wrong = JudgeCompilation(Storing("x / 2"), Storing("x >> 1"));
  EXPECT_EQ(wrong.verdict, kWrongResult);
  EXPECT_THAT(wrong.details, HasSubstr("(B.y): expected"));
}

TEST(Oracle, BlamesAnInvalidOutput) {
  std::vector<uint32_t> cut = Storing("x");
  cut.pop_back();
  EXPECT_EQ(JudgeCompilation(Storing("x"), cut).verdict, kInvalidOutput);
  EXPECT_EQ(JudgeCompilation(Storing("x"), {}).verdict, kInvalidOutput);
}

TEST(Oracle, DoesNotJudgeWhatIsInvalidOrUndefined) {
  EXPECT_THAT(JudgeCompilation({}, Storing("x")).details, HasSubstr("the input is invalid"));
  const Compilation undefined = JudgeCompilation(Storing("x / (y - y)"), Storing("1"));
  EXPECT_EQ(undefined.verdict, kNotJudged);
  EXPECT_THAT(undefined.details, HasSubstr("division by zero"));
}

}  // namespace
}  // namespace morph
