#include "execution/format.h"

#include <cstdint>
#include <optional>

#include "gtest/gtest.h"

namespace morph {
namespace {

using Kind = Format::Kind;

TEST(Format, HasVulkansNames) {
  EXPECT_EQ(ParseFormat("R16G16_SNORM"), (Format{Kind::kSnorm, 2, 16}));
  EXPECT_EQ(ParseFormat("B8G8R8A8_UNORM"), (Format{Kind::kUnorm, 4, 8, true}));
  EXPECT_EQ(NameOf(Format{Kind::kFloat, 3, 32}), "R32G32B32_SFLOAT");
  for (const char* name : {"B8G8R8A8_SRGB", "D16_UNORM", "D32_SFLOAT", "A2R10G10B10_SINT_PACK32"}) {
    EXPECT_EQ(NameOf(ParseFormat(name).value()), name);
  }
  for (const char* name : {"R8_SFLOAT", "R32_UNORM", "R8G16_UINT", "R16_SRGB", "D32_UNORM", ""}) {
    EXPECT_EQ(ParseFormat(name), std::nullopt) << name;
  }
}

TEST(Format, RoundsAndClamps) {
  EXPECT_EQ(BitsOf(ScalarFormat(Kind::kFloat, 16), -1.5), 0xBE00U);
  EXPECT_EQ(BitsOf(ScalarFormat(Kind::kFloat, 16), 0x1p-24), 1U);
  EXPECT_EQ(BitsOf(ScalarFormat(Kind::kUnorm, 8), 0.2), 51U);
  EXPECT_EQ(BitsOf(ScalarFormat(Kind::kUnorm, 8), 7), 255U);
  EXPECT_EQ(BitsOf(ScalarFormat(Kind::kSint, 8), -300), 0x80U);
  EXPECT_EQ(ValueOf(ScalarFormat(Kind::kSnorm, 8), 0x80), -1);
}

TEST(Format, KeepsEveryDigit) {
  const Format wide = ScalarFormat(Kind::kUint, 64);
  EXPECT_EQ(BitsOf(wide, StoredNumber(wide, UINT64_MAX - 1)), UINT64_MAX - 1);
  EXPECT_EQ(NumberText(ScalarFormat(Kind::kSint, 16), 0xFFFE), "-2");
  EXPECT_EQ(NumberText(ScalarFormat(Kind::kFloat, 32), 0x3F800001), "1.0000001");
}

}  // namespace
}  // namespace morph
