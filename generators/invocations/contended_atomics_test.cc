#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(ContendedAtomics, AreReadAfterABarrier) {
  const Sample sample("contended_atomics", 8);
  EXPECT_TRUE(sample.Feeds(Op::OpVariable, Op::OpAtomicIAdd));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpAtomicLoad); }));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpControlBarrier); }));
}

}  // namespace
}  // namespace morph::generator
