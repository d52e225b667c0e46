#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddDeadBlocks, AddsADeadBlockOnEitherConstantOrAnOpaquePredicate) {
  const PassRuns runs =
      RunPass("add_dead_blocks", Fixture({.body = "OpBranch %next\n%next = OpLabel"}));
  std::set<Op> conditions;
  for (const Context& variant : runs.variants) {
    const Block entry = variant.module().Functions().front().entry();
    EXPECT_TRUE(variant.facts().IsDead(entry.next()));
    conditions.insert(entry.terminator().operand(at::OpBranchConditional::kCondition).opcode());
  }
  EXPECT_THAT(conditions, testing::IsSupersetOf({Op::OpConstantTrue, Op::OpConstantFalse,
                                                 Op::OpIEqual, Op::OpINotEqual}));
}

}  // namespace
}  // namespace morph
