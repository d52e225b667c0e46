#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(SpecializedLengths, AreConstantsOrExpressions) {
  const Sample sample("specialized_lengths");
  EXPECT_TRUE(sample.Feeds(Op::OpSpecConstant, Op::OpTypeArray));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpSpecConstantOp); }));
}

}  // namespace
}  // namespace morph::generator
