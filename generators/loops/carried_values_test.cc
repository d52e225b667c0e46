#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(CarriedValues, FeedEachOtherAndAreStoredInHeaders) {
  const Sample sample("carried_values");
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpPhi));
  EXPECT_TRUE(
      sample.Has([](Inst inst) { return inst.Is(Op::OpStore) && inst.block().is_loop_header(); }));
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpLoopMerge) &&
           inst.operand(at::OpLoopMerge::kMergeBlock).block().Predecessors().size() > 1;
  }));
}

}  // namespace
}  // namespace morph::generator
