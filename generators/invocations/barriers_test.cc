#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Barriers, ComeInRunsAndInCallees) {
  const Sample sample("barriers", 8);
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpControlBarrier) && inst.next().Is(Op::OpControlBarrier);
  }));
  EXPECT_TRUE(sample.Has(
      [](Inst inst) { return inst.Is(Op::OpControlBarrier) && !inst.function().IsEntryPoint(); }));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpMemoryBarrier); }));
}

}  // namespace
}  // namespace morph::generator
