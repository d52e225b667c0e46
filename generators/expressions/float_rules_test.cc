#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(FloatRules, FeedAFunctionWithItsInverse) {
  const Sample sample("float_rules");
  EXPECT_TRUE(sample.Feeds(GLSLstd450Log2, GLSLstd450Exp2));
  EXPECT_TRUE(sample.Feeds(GLSLstd450FMix, Op::OpCompositeExtract));
}

}  // namespace
}  // namespace morph::generator
