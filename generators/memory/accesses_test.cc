#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Accesses, CopyAndUpdateObjects) {
  const Sample sample("accesses");
  EXPECT_TRUE(sample.Feeds(Op::OpVariable, Op::OpCopyMemory));
  EXPECT_TRUE(sample.Feeds(Op::OpCompositeInsert, Op::OpStore));
  EXPECT_TRUE(sample.Feeds(Op::OpUMod, Op::OpAccessChain));
}

}  // namespace
}  // namespace morph::generator
