#include "execution/comparison.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "execution/format.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

constexpr Format kFloat = ScalarFormat(Format::Kind::kFloat, 32);

Outcome Floats(const std::vector<float>& values) { return {.outputs = {{BytesOf(values)}}}; }

Outcome Marked(Outcome outcome, uint32_t word, Certainty certainty) {
  Output& output = outcome.outputs[0];
  output.certainty.resize(output.bytes.size());
  std::fill_n(&output.certainty[size_t{4} * word], 4, certainty);
  return outcome;
}

Outcome Within(Outcome outcome, double error) {
  outcome.outputs[0].tolerances[0] = {kFloat, error};
  return outcome;
}

std::string Differences(const Outcome& reference, const Outcome& other) {
  const TestCase test_case =
      ComputeCase("layout(binding = 0) buffer B { float x[]; } b; void main() { b.x[0] = 1; }",
                  Bytes(reference.outputs[0].bytes.size()));
  return Describe(Compare(test_case, reference, other));
}

TEST(Compare, ShowsTheBindingOffsetNameAndBothValues) {
  EXPECT_EQ(Differences(Floats({1, 2.5}), Floats({1, 2.5})), "");
  EXPECT_EQ(Differences(Floats({1, 2.5}), Floats({1, -0.1F})),
            "set 0, binding 0, offset 4 (b.x[1]): expected 2.5, but got -0.1\n");
}

TEST(Compare, FollowsTheLayoutToTheMember) {
  const TestCase test_case = ComputeCase(R"(
      struct Lamp { int kind; vec3 tint; };
      layout(binding = 0) buffer Scene { layout(row_major) mat2 turn; Lamp lamps[]; } scene;
      void main() { scene.turn[0][0] = 1; })",
                                         Bytes(80));
  const auto place_of_byte = [&](size_t offset) {
    Outcome other = {.outputs = {{Bytes(80)}}};
    other.outputs[0].bytes[offset] = 1;
    return Compare(test_case, {.outputs = {{Bytes(80)}}}, other).mismatches.at(0).place;
  };
  EXPECT_THAT(place_of_byte(5), EndsWith("offset 4 (scene.turn[1][0])"));
  EXPECT_THAT(place_of_byte(48), EndsWith("offset 48 (scene.lamps[1].kind)"));
  EXPECT_THAT(place_of_byte(75), EndsWith("offset 72 (scene.lamps[1].tint[2])"));
  EXPECT_THAT(place_of_byte(53), EndsWith("offset 52 (data)")) << "padding";
}

TEST(Compare, AllowsTheToleranceAndNoMore) {
  EXPECT_EQ(Differences(Within(Floats({1}), 0.25), Floats({1.25})), "");
  EXPECT_THAT(Differences(Within(Floats({1}), 0.25), Floats({1.2501F})),
              HasSubstr("expected 1 to within 0.25, but got 1.2501"));
  EXPECT_NE(Differences(Within(Floats({1}), 0.25), Floats({NAN})), "");
  EXPECT_EQ(Differences(Within(Floats({NAN}), 0), Floats({-NAN})), "");
  EXPECT_NE(Differences(Floats({0.0}), Floats({-0.0})), "") << "without a tolerance, bits count";
}

TEST(Compare, ExcusesOnlyWhatTheReferenceDoubts) {
  for (Certainty doubt : {Certainty::kFragile, Certainty::kUndefined}) {
    EXPECT_EQ(Differences(Marked(Floats({1, 2}), 0, doubt), Floats({7, 2})), "");
    EXPECT_NE(Differences(Marked(Floats({1, 2}), 0, doubt), Floats({1, 7})), "");
    EXPECT_NE(Differences(Floats({1, 2}), Marked(Floats({7, 2}), 0, doubt)), "");
  }
}

TEST(Compare, AValueThatBecomesUndefinedIsAMismatch) {
  EXPECT_THAT(Differences(Floats({1}), Marked(Floats({1}), 0, Certainty::kUndefined)),
              HasSubstr("expected 1, but got an undefined value"));
}

TEST(Compare, ListsTenAndCountsTheRest) {
  EXPECT_THAT(Differences(Floats(std::vector<float>(25, 1)), Floats(std::vector<float>(25, 0.1F))),
              EndsWith("(b.x[9]): expected 1, but got 0.1\nand 15 more\n"));
}

TEST(Compare, TwoDriversMayErrInOppositeDirections) {
  const Outcome reference = WithLeeway(Floats({0.75}), Within(Floats({1}), 0.25));
  EXPECT_EQ(Differences(reference, Floats({1.25})), "");
  EXPECT_NE(Differences(reference, Floats({1.26F})), "");
}

TEST(Compare, NamesATexelAndCountsItsToleranceInSteps) {
  const TestCase test_case = {.resources = {{"picture", Bytes(16), Format{.is_bgra = true}, 2, 2}},
                              .work = Draw{.attachments = {{3, 0}}}};
  Outcome reference = {.outputs = {{Bytes(16)}}};
  Outcome other = reference;
  reference.outputs[0].tolerances[10] = {ScalarFormat(Format::Kind::kUnorm, 8), 3.0 / 255};
  other.outputs[0].bytes[10] = 3;
  EXPECT_TRUE(Compare(test_case, reference, other).agrees());
  other.outputs[0].bytes[10] = 4;
  EXPECT_EQ(
      Describe(Compare(test_case, reference, other)),
      "colour attachment 3, offset 10 (picture[0, 1].r): expected 0 to within 3, but got 4\n");
}

TEST(Compare, AllowsEachChannelOfAPackedTexelItsSteps) {
  const auto agree = [](const char* format, uint32_t expected, uint32_t actual) {
    const Output reference = {BytesOf<uint32_t>({expected}), {}, {{0, {*ParseFormat(format), 1}}}};
    return CompareBytes(reference, {BytesOf<uint32_t>({actual})})[0] == Agreement::kSame;
  };
  EXPECT_TRUE(agree("A2B10G10R10_UNORM_PACK32", 5 << 20 | 7, 6 << 20 | 6));
  EXPECT_FALSE(agree("A2B10G10R10_UNORM_PACK32", 5 << 20, 7 << 20));
  EXPECT_FALSE(agree("A2B10G10R10_UNORM_PACK32", 1023, 1024));
  EXPECT_TRUE(agree("A2B10G10R10_SNORM_PACK32", 1023, 0));
}

}  // namespace
}  // namespace morph
