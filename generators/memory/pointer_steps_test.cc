#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(PointerSteps, FollowEachOther) {
  const Sample sample("pointer_steps");
  EXPECT_TRUE(sample.Feeds(Op::OpPtrAccessChain, Op::OpPtrAccessChain));
  EXPECT_TRUE(sample.Feeds(Op::OpPtrAccessChain, Op::OpPtrDiff));
}

}  // namespace
}  // namespace morph::generator
