#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Atomics, MixSignsAndLeaveResultsUnused) {
  const Sample sample("atomics", 8);
  EXPECT_TRUE(
      sample.Has([](Inst inst) { return inst.Is(Op::OpAtomicSMin) && !inst.type().is_signed(); }));
  EXPECT_TRUE(
      sample.Has([](Inst inst) { return inst.Is(Op::OpAtomicUMax) && inst.type().is_signed(); }));
  EXPECT_TRUE(
      sample.Has([](Inst inst) { return inst.Is(Op::OpAtomicExchange) && inst.uses().empty(); }));
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, Op::OpAtomicCompareExchange));
}

}  // namespace
}  // namespace morph::generator
