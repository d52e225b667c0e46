#include "core/engine/random.h"

#include <cstdint>
#include <set>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

TEST(Random, GivesSplitMix64sPublishedNumbers) {
  Random random(0);
  EXPECT_EQ(random.Bits(), 0xE220A8397B1DCDAFu);
  EXPECT_EQ(random.Bits(), 0x6E789E6AA1B965F4u);
}

TEST(Random, CoversItsRangeAndNoMore) {
  Random random(1);
  std::set<uint32_t> seen;
  for (int i = 0; i < 200; ++i) seen.insert(random.Between(3, 6));
  EXPECT_THAT(seen, testing::ElementsAre(3, 4, 5, 6));
  EXPECT_EQ(random.Below(0), 0u);
}

}  // namespace
}  // namespace morph
