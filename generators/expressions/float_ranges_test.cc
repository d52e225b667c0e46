#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(FloatRanges, AreKnownThenChangedThenTested) {
  const Sample sample("float_ranges");
  EXPECT_TRUE(sample.Feeds(GLSLstd450FAbs, Op::OpFMul));
  EXPECT_TRUE(sample.Feeds(Op::OpFAdd, GLSLstd450FSign));
}

}  // namespace
}  // namespace morph::generator
