#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(RelatedIndices, AreMaskedAndWrapped) {
  const Sample sample("related_indices");
  EXPECT_TRUE(sample.Feeds(Op::OpBitwiseAnd, Op::OpAccessChain));
  EXPECT_TRUE(sample.Feeds(GLSLstd450UMax, Op::OpIAdd));
}

}  // namespace
}  // namespace morph::generator
