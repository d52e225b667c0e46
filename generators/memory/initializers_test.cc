#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Initializers, AreNullOrComposite) {
  const Sample sample("initializers");
  EXPECT_TRUE(sample.Feeds(Op::OpConstantNull, Op::OpVariable));
  EXPECT_TRUE(sample.Feeds(Op::OpConstantComposite, Op::OpVariable));
  EXPECT_TRUE(sample.Feeds(Op::OpFunctionParameter, Op::OpFunctionCall));
}

}  // namespace
}  // namespace morph::generator
