#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Shuffles, FeedEachOtherAndLeaveLanesUndefined) {
  const Sample sample("shuffles");
  EXPECT_TRUE(sample.Feeds(Op::OpVectorShuffle, Op::OpVectorShuffle));
  EXPECT_TRUE(sample.Feeds(Op::OpVectorShuffle, Op::OpCompositeConstruct));
  EXPECT_TRUE(sample.Feeds(Op::OpVectorShuffle, Op::OpVectorExtractDynamic));
  EXPECT_TRUE(sample.Feeds(Op::OpVectorInsertDynamic, Op::OpVectorShuffle));
  EXPECT_TRUE(sample.Feeds(Op::OpConstantComposite, Op::OpSelect));
  EXPECT_TRUE(sample.Has(
      [](Inst inst) { return inst.Is(Op::OpVectorShuffle) && inst.word(2) == 0xFFFFFFFF; }));
}

}  // namespace
}  // namespace morph::generator
