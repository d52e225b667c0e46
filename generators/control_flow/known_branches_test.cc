#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(KnownBranches, TestConstantsFlagsAndNegations) {
  const Sample sample("known_branches");
  EXPECT_TRUE(sample.Feeds(Op::OpConstantTrue, Op::OpBranchConditional));
  EXPECT_TRUE(sample.Feeds(Op::OpConstant, Op::OpSwitch));
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpBranchConditional));
  EXPECT_TRUE(sample.Feeds(Op::OpLogicalNot, Op::OpBranchConditional));
}

}  // namespace
}  // namespace morph::generator
