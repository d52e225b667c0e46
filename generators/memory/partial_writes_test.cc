#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(PartialWrites, LeaveUndefinedParts) {
  const Sample sample("partial_writes");
  EXPECT_TRUE(sample.Feeds(Op::OpUndef, Op::OpStore));
  EXPECT_TRUE(sample.Feeds(Op::OpUndef, Op::OpPhi));
}

}  // namespace
}  // namespace morph::generator
