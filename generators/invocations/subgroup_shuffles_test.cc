#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(SubgroupShuffles, ReadOtherLanes) {
  const Sample sample("subgroup_shuffles", 12);
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpGroupNonUniformShuffleUp); }));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpGroupNonUniformQuadSwap); }));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpGroupNonUniformBroadcastFirst); }));
}

}  // namespace
}  // namespace morph::generator
