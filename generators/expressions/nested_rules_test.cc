#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(NestedRules, PutScalarOperationsTogether) {
  const Sample sample("nested_rules");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpCompositeConstruct) && inst.operand(0).Is(Op::OpIAdd) &&
           inst.operand(1).Is(Op::OpIAdd);
  }));
}

}  // namespace
}  // namespace morph::generator
