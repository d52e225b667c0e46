#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(StaleIndices, ComeFromMemory) {
  const Sample sample("stale_indices");
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, Op::OpAccessChain));
  EXPECT_TRUE(sample.Feeds(Op::OpUMod, Op::OpStore));
}

}  // namespace
}  // namespace morph::generator
