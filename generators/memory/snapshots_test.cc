#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Snapshots, ArePassedAndReturned) {
  const Sample sample("snapshots");
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, Op::OpFunctionCall));
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, Op::OpReturnValue));
}

}  // namespace
}  // namespace morph::generator
