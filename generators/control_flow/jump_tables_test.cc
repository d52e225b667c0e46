#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(JumpTables, AreWideAndGiveConstants) {
  const Sample sample("jump_tables");
  EXPECT_TRUE(
      sample.Has([](Inst inst) { return inst.Is(Op::OpSwitch) && inst.word_count() > 64; }));
  EXPECT_TRUE(sample.Feeds(Op::OpConstant, Op::OpPhi));
  EXPECT_TRUE(sample.Feeds(Op::OpConstant, Op::OpReturnValue));
}

}  // namespace
}  // namespace morph::generator
