#include "campaign/reduction/flags.h"

#include <algorithm>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

using testing::ElementsAre;

bool HasBThenE(const Flags& flags) {
  return std::find(std::ranges::find(flags, "b"), flags.end(), "e") != flags.end();
}

TEST(ReducingFlags, KeepsOnlyWhatIsNeeded) {
  const Flags flags = {"a", "e", "b", "c", "d", "e", "f"};
  EXPECT_THAT(ShortestPrefix(flags, HasBThenE), ElementsAre("a", "e", "b", "c", "d", "e"));
  EXPECT_THAT(FewestFlags(flags, HasBThenE), ElementsAre("b", "e"));
}

}  // namespace
}  // namespace morph::campaign
