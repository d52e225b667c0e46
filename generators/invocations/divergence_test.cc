#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Divergence, UsesValuesAfterPathsMeet) {
  const Sample sample("divergence", 8);
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpUMod));
  EXPECT_TRUE(sample.Feeds(Op::OpUMod, Op::OpSwitch));
  EXPECT_TRUE(sample.Feeds(Op::OpUMod, Op::OpAccessChain));
}

}  // namespace
}  // namespace morph::generator
