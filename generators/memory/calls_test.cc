#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Calls, PassPointersOnAndReturnValues) {
  const Sample sample("calls");
  EXPECT_TRUE(sample.Feeds(Op::OpFunctionParameter, Op::OpFunctionCall));
  EXPECT_TRUE(sample.Feeds(Op::OpFunctionParameter, Op::OpStore));
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, Op::OpReturnValue));
}

}  // namespace
}  // namespace morph::generator
