#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(ArrayWalks, IndexByACounterThatMayBeGuarded) {
  const Sample sample("array_walks");
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpAccessChain));
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpUGreaterThanEqual));
}

}  // namespace
}  // namespace morph::generator
