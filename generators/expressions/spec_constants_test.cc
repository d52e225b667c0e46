#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(SpecConstants, FeedEachOther) {
  const Sample sample("spec_constants");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpSpecConstantOp) && inst.operand(1).Is(Op::OpSpecConstantOp);
  }));
  EXPECT_TRUE(sample.Feeds(Op::OpSpecConstant, Op::OpSDiv));
}

}  // namespace
}  // namespace morph::generator
