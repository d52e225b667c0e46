#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Phis, FeedEachOtherAndMayHaveOnePredecessor) {
  const Sample sample("phis");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    const Inst other = inst.operand(0);
    return inst.Is(Op::OpPhi) && other.Is(Op::OpPhi) && other != inst &&
           other.block() == inst.block() && other.operand(2) == inst;
  }));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpPhi) && inst.word_count() == 2; }));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpPhi) && inst.type().is_vector(); }));
}

}  // namespace
}  // namespace morph::generator
