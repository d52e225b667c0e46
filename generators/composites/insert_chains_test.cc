#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(InsertChains, OverlapAndPassThroughPhis) {
  const Sample sample("insert_chains");
  EXPECT_TRUE(sample.Feeds(Op::OpCompositeInsert, Op::OpCompositeInsert));
  EXPECT_TRUE(sample.Feeds(Op::OpCompositeInsert, Op::OpCompositeExtract));
  EXPECT_TRUE(sample.Feeds(Op::OpUndef, Op::OpCompositeInsert));
  EXPECT_TRUE(sample.Feeds(Op::OpConstantNull, Op::OpCompositeInsert));
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpCompositeInsert));
  EXPECT_TRUE(sample.Feeds(Op::OpCompositeInsert, Op::OpSelect));
  EXPECT_TRUE(sample.Has(
      [](Inst inst) { return inst.Is(Op::OpCompositeInsert) && inst.word_count() == 5; }));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpSpecConstantOp); }));
}

}  // namespace
}  // namespace morph::generator
