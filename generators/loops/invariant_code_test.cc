#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(InvariantCode, DividesAndWritesThroughCalls) {
  const Sample sample("invariant_code");
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, Op::OpUDiv));
  EXPECT_TRUE(sample.Feeds(Op::OpVariable, Op::OpFunctionCall));
}

}  // namespace
}  // namespace morph::generator
