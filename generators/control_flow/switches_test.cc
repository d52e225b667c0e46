#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Switches, FallThroughTheDefaultAndHaveWideSelectors) {
  const Sample sample("switches");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    const Block fallback = inst.operand(at::OpSwitch::kDefault).block();
    return inst.Is(Op::OpSwitch) && !fallback.MergeDeclaration() &&
           fallback.Predecessors().size() > 1;
  }));
  EXPECT_TRUE(
      sample.Has([](Inst inst) { return inst.Is(Op::OpSwitch) && inst.word_count() == 2; }));
  EXPECT_TRUE(sample.Has(
      [](Inst inst) { return inst.Is(Op::OpSwitch) && inst.operand(0).type().width() == 64; }));
}

}  // namespace
}  // namespace morph::generator
