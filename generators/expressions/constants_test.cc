#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Constants, AreNullOrCompositeToo) {
  const Sample sample("constants");
  EXPECT_TRUE(sample.Feeds(Op::OpConstantNull, Op::OpIAdd));
  EXPECT_TRUE(sample.Feeds(Op::OpConstantComposite, Op::OpFMul));
  EXPECT_TRUE(sample.Feeds(Op::OpConstant, GLSLstd450SClamp));
}

}  // namespace
}  // namespace morph::generator
