#include "core/ir/ordered_list.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/engine/random.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

void ExpectOrder(const OrderedList& list, const std::vector<uint32_t>& expected) {
  uint32_t previous = 0;
  for (uint32_t node : expected) {
    ASSERT_EQ(list.next(previous), node);
    ASSERT_EQ(list.previous(node), previous);
    ASSERT_TRUE(list.IsBefore(previous, node));
    previous = node;
  }
  EXPECT_EQ(list.next(previous), 0u);
}

TEST(OrderedList, KeepsItsOrderWhenOneGapIsFilledAgainAndAgain) {
  OrderedList list;
  std::vector<uint32_t> expected = {1, 2};
  list.Append(1);
  list.Append(2);
  for (uint32_t node = 3; node < 3000; ++node) {
    const size_t place = node % 2 ? 1 : expected.size() - 1;
    list.InsertAfter(expected[place - 1], node);
    expected.insert(expected.begin() + static_cast<int>(place), node);
  }
  ExpectOrder(list, expected);
}

TEST(OrderedList, FollowsRandomInsertionsAndRemovals) {
  Random random(1);
  OrderedList list;
  std::vector<uint32_t> expected;
  for (uint32_t node = 1; node < 3000; ++node) {
    const uint32_t place = random.Below(std::min<size_t>(expected.size(), 4) + 1);
    list.InsertAfter(place == 0 ? 0 : expected[place - 1], node);
    expected.insert(expected.begin() + place, node);
    if (random.Percent(30)) {
      const auto removed = expected.begin() + random.Below(expected.size());
      list.Remove(*removed);
      expected.erase(removed);
    }
  }
  ExpectOrder(list, expected);
}

}  // namespace
}  // namespace morph
