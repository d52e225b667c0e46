#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Aliases, WriteByCopiesAtomicsAndCalls) {
  const Sample sample("aliases");
  EXPECT_TRUE(sample.Feeds(Op::OpAccessChain, Op::OpCopyMemory));
  EXPECT_TRUE(sample.Feeds(Op::OpAccessChain, Op::OpAtomicIAdd));
  EXPECT_TRUE(sample.Feeds(Op::OpVariable, Op::OpFunctionCall));
  EXPECT_TRUE(sample.Feeds(Op::OpAccessChain, Op::OpAccessChain));
  EXPECT_TRUE(sample.Feeds(Op::OpCopyObject, Op::OpStore));
}

}  // namespace
}  // namespace morph::generator
