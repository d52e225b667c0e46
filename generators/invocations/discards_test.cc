#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Discards, EndInvocationsInEveryWay) {
  const Sample sample("discards", 48);
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpKill); }));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpTerminateInvocation); }));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpDemoteToHelperInvocation); }));
  EXPECT_TRUE(sample.Has(
      [](Inst inst) { return inst.Is(Op::OpFunctionCall) && inst.block().IsContinueTarget(); }));
}

}  // namespace
}  // namespace morph::generator
