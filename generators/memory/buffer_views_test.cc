#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(BufferViews, AreWrittenAndMeasured) {
  const Sample sample("buffer_views");
  EXPECT_TRUE(sample.Feeds(Op::OpVariable, Op::OpArrayLength));
  EXPECT_TRUE(sample.Feeds(Op::OpAccessChain, Op::OpAtomicIAdd));
}

}  // namespace
}  // namespace morph::generator
