#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(SubgroupRules, SelectAndNest) {
  const Sample sample("subgroup_rules", 12, Sample::For::kOptimizers);
  EXPECT_TRUE(sample.Feeds(Op::OpGroupNonUniformShuffle, Op::OpSelect));
  EXPECT_TRUE(sample.Feeds(Op::OpGroupNonUniformIAdd, Op::OpGroupNonUniformIAdd));
}

}  // namespace
}  // namespace morph::generator
