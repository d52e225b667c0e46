#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(ComparisonRules, SelectWhatIsCompared) {
  const Sample sample("comparison_rules");
  EXPECT_TRUE(sample.Feeds(Op::OpSelect, Op::OpIAdd));
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpSelect) && inst.operand(0).Is(Op::OpSLessThan, Op::OpULessThan) &&
           inst.operand(0).operand(0) == inst.operand(1);
  }));
}

}  // namespace
}  // namespace morph::generator
