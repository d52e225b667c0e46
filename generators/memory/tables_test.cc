#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Tables, AreInitializedOrStored) {
  const Sample sample("tables");
  EXPECT_TRUE(sample.Feeds(Op::OpConstantComposite, Op::OpVariable));
  EXPECT_TRUE(sample.Feeds(Op::OpConstantComposite, Op::OpStore));
  EXPECT_TRUE(sample.Feeds(Op::OpAccessChain, Op::OpStore));
}

}  // namespace
}  // namespace morph::generator
