#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(EarlyReturns, GiveValuesAndLeaveMergesUnreachable) {
  const Sample sample("early_returns");
  EXPECT_TRUE(
      sample.Has([](Inst inst) { return inst.Is(Op::OpReturnValue) && inst.block().next(); }));
  EXPECT_TRUE(sample.Has(
      [](Inst inst) { return inst.Is(Op::OpUnreachable) && inst.next().Is(Op::OpFunctionEnd); }));
}

}  // namespace
}  // namespace morph::generator
