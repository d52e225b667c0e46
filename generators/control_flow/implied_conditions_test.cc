#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(ImpliedConditions, AreBranchedOnAndUsedAgain) {
  const Sample sample("implied_conditions");
  EXPECT_TRUE(sample.Feeds(Op::OpLogicalAnd, Op::OpBranchConditional));
  EXPECT_TRUE(sample.Has(
      [](Inst inst) { return inst.Is(Op::OpSelect) && inst.operand(0).block() != inst.block(); }));
}

}  // namespace
}  // namespace morph::generator
