#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(VariablePointers, AreChosenInEveryWay) {
  const Sample sample("variable_pointers");
  EXPECT_TRUE(sample.Feeds(Op::OpAccessChain, Op::OpSelect));
  EXPECT_TRUE(sample.Feeds(Op::OpAccessChain, Op::OpPhi));
  EXPECT_TRUE(sample.Feeds(Op::OpAccessChain, Op::OpFunctionCall));
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpLoad));
}

}  // namespace
}  // namespace morph::generator
