#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Matrices, HaveEveryProduct) {
  const Sample sample("matrices");
  EXPECT_TRUE(sample.Feeds(Op::OpTranspose, Op::OpMatrixTimesMatrix));
  EXPECT_TRUE(sample.Feeds(Op::OpConstantNull, Op::OpMatrixTimesVector));
  EXPECT_TRUE(sample.Feeds(Op::OpConstantComposite, Op::OpVectorTimesMatrix));
  EXPECT_TRUE(sample.Feeds(Op::OpFNegate, Op::OpVectorTimesScalar));
  EXPECT_TRUE(sample.Feeds(Op::OpOuterProduct, Op::OpCompositeExtract));
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, GLSLstd450MatrixInverse));
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, GLSLstd450Determinant));
}

}  // namespace
}  // namespace morph::generator
