// - OpBranch %next
// + OpSelectionMerge %next None
// + OpBranchConditional %true %next %fresh    (or %false %fresh %next)
// + %fresh = OpLabel
// + OpBranch %next

#include <algorithm>

#include "core/plugin.h"
#include "proto/dead_code.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddDeadBlock;

Verdict Check(const Context& context, const Message& step) {
  const Block block = context.module().block(step.existing_block());
  const Block next = block.terminator().operand(at::OpBranch::kTargetLabel).block();
  const auto has_room = [](Inst phi) { return phi.word_count() + 5 <= kMaxInstructionWords; };
  return Verdict()
      .Require(block, "the block is missing")
      .Require(block.terminator().Is(Op::OpBranch), "the block does not end in OpBranch")
      .Require(!block.is_loop_header(), "the block is a loop header")
      .Require(!next.MergeDeclaration() && !next.IsContinueTarget() && !next.is_loop_header(),
               "the successor is a merge block, a continue target or a loop header")
      .Require(next != block && context.flow().Dominates(block, next),
               "the block does not dominate its successor")
      .Require(FindBool(context, step.condition_value()), "the condition's constant is missing")
      .Require(std::ranges::all_of(next.Phis(), has_room), "a phi is full")
      .Vouch(next.Predecessors().size() == 1,
             "another branch would enter the new construct's merge")
      .Vouch(context.flow().NestingOf(block).depth + 2 < kMaxControlFlowNesting,
             "the nesting is too deep");
}

void Apply(Context& context, const Message& step) {
  const KnownCondition condition = {FindBool(context, step.condition_value()).id(),
                                    step.condition_value()};
  context.facts().MarkDead(context.Edit().AddDetour(context.module().block(step.existing_block()),
                                                    step.fresh_id(), condition));
}

const RegisterTransformation kKind("Adds a block that a constant condition skips.", Check, Apply);

}  // namespace
}  // namespace morph
