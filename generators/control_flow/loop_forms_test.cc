#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(LoopForms, HaveEveryKindOfContinueTarget) {
  const Sample sample("loop_forms");
  const auto has_continue_target = [&](auto is_wanted) {
    return sample.Has(
        [&](Inst inst) { return inst.Is(Op::OpLoopMerge) && is_wanted(inst.operand(1).block()); });
  };
  EXPECT_TRUE(has_continue_target([](Block block) { return block.is_loop_header(); }));
  EXPECT_TRUE(has_continue_target([](Block block) { return block.Predecessors().empty(); }));
  EXPECT_TRUE(
      has_continue_target([](Block block) { return block.merge().Is(Op::OpSelectionMerge); }));
}

}  // namespace
}  // namespace morph::generator
