#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(BuiltIns, AreComparedAndComputedWith) {
  const Sample sample("built_ins", 8);
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, Op::OpULessThan));
  EXPECT_TRUE(sample.Feeds(Op::OpCompositeExtract, Op::OpIMul));
}

}  // namespace
}  // namespace morph::generator
