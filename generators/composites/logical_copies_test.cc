#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(LogicalCopies, AreBuiltAndTakenApart) {
  const Sample sample("logical_copies");
  EXPECT_TRUE(sample.Feeds(Op::OpCompositeConstruct, Op::OpCopyLogical));
  EXPECT_TRUE(sample.Feeds(Op::OpCopyLogical, Op::OpCopyLogical));
  EXPECT_TRUE(sample.Feeds(Op::OpCopyLogical, Op::OpCompositeExtract));
  EXPECT_TRUE(sample.Feeds(Op::OpCopyLogical, Op::OpCompositeInsert));
}

}  // namespace
}  // namespace morph::generator
