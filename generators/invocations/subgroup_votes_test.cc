#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(SubgroupVotes, CountBallots) {
  const Sample sample("subgroup_votes", 12);
  EXPECT_TRUE(sample.Feeds(Op::OpGroupNonUniformBallot, Op::OpGroupNonUniformBallotBitCount));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpGroupNonUniformElect); }));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpGroupNonUniformAllEqual); }));
}

}  // namespace
}  // namespace morph::generator
