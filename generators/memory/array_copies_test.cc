#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(ArrayCopies, AreWholeOrRebuilt) {
  const Sample sample("array_copies");
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, Op::OpCopyLogical));
  EXPECT_TRUE(sample.Feeds(Op::OpCompositeExtract, Op::OpCompositeConstruct));
  EXPECT_TRUE(sample.Feeds(Op::OpCompositeExtract, Op::OpCompositeInsert));
}

}  // namespace
}  // namespace morph::generator
