#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Arguments, MayBeOneVariableTwice) {
  const Sample sample("arguments");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpFunctionCall) && inst.word_count() == 3 && inst.operand(1).IsVariable() &&
           inst.word(1) == inst.word(2);
  }));
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, Op::OpFunctionCall));
}

}  // namespace
}  // namespace morph::generator
