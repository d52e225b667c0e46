#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(BitRules, ShiftAndMask) {
  const Sample sample("bit_rules");
  EXPECT_TRUE(sample.Feeds(Op::OpShiftLeftLogical, Op::OpShiftRightArithmetic));
  EXPECT_TRUE(sample.Feeds(Op::OpIAdd, Op::OpBitwiseAnd));
  EXPECT_TRUE(sample.Feeds(Op::OpBitFieldInsert, Op::OpBitFieldInsert));
}

}  // namespace
}  // namespace morph::generator
