// - OpBranch %block
// - %block = OpLabel
// - %phi = OpPhi %type %value %predecessor
//   ...                                        with %value for %phi, and %predecessor for %block

#include <algorithm>

#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationMergeBlocks;

bool IsCaseTarget(Block block) {
  return std::ranges::any_of(block.Predecessors(), [](Block predecessor) {
    return predecessor.terminator().Is(Op::OpSwitch);
  });
}

// The merged block has the roles of both.
Verdict CheckRoles(const Context& context, Block head, Block tail) {
  const Inst loop = head.merge();
  const bool ends_in_branch = tail.terminator().Is(Op::OpBranch, Op::OpBranchConditional);
  const Verdict verdict =
      Verdict()
          .Require(!head.MergeDeclaration() || !tail.MergeDeclaration(), "both are merge blocks")
          .Require(!loop || tail.MergeDeclaration() == loop || (!tail.merge() && ends_in_branch),
                   "the block's terminator cannot end a loop header");
  if (!tail.MergeDeclaration() && !tail.IsContinueTarget()) return verdict;

  const Inst construct = context.flow().ConstructOf(head);
  const bool is_plain = !loop && !head.MergeDeclaration() && !head.IsContinueTarget() &&
                        !context.flow().NestingOf(head).in_continue && !IsCaseTarget(head);
  const bool ends_its_construct =
      tail.MergeDeclaration() ? tail.MergeDeclaration() == construct && !tail.IsContinueTarget()
                              : construct.word(at::OpLoopMerge::kContinueTarget) == tail.id();
  const bool makes_one_block_loop = loop.word(at::OpLoopMerge::kContinueTarget) == tail.id() &&
                                    std::ranges::count(tail.Successors(), head) > 0;
  return verdict
      .Vouch((is_plain && ends_its_construct) || makes_one_block_loop,
             "the predecessor cannot become a merge block or a continue target")
      .Prove(!HasConvergentInstruction(head),
             "a convergent instruction would move to where invocations reconverge");
}

Verdict Check(const Context& context, const Message& step) {
  const Block tail = context.module().block(step.block_id());
  const SmallVector<Block> predecessors = tail.Predecessors();
  if (predecessors.size() != 1 || predecessors.front() == tail) {
    return Verdict().Require(false, "the block is missing, or has not exactly one predecessor");
  }
  const Block head = predecessors.front();
  const Facts& facts = context.facts();
  Verdict verdict =
      CheckRoles(context, head, tail)
          .Require(head.terminator().Is(Op::OpBranch), "the predecessor does not end in OpBranch")
          .Require(context.flow().IsReachable(head), "the blocks are unreachable")
          .Prove(facts.IsDead(head) || !facts.IsDead(tail) || !FollowsACall(head.terminator()),
                 "only part of the merged block would be dead");
  for (Inst phi : tail.Phis()) {
    verdict = verdict.Prove(!IsDecorated(phi), "a phi's decorations would move")
                  .Vouch(!IsDecorated(phi), "a phi's decorations do not suit its value")
                  .Prove(facts.IsIrrelevant(phi) || !facts.IsIrrelevant(phi.operand(0)),
                         "uses that must agree would each become irrelevant");
  }
  return verdict;
}

void Apply(Context& context, const Message& step) {
  const Block tail = context.module().block(step.block_id());
  const Block head = tail.Predecessors().front();
  Editor edit = context.Edit();
  for (Inst phi : tail.Phis()) {
    const Id value = phi.word(at::OpPhi::kVariable);
    edit.ReplaceUses(phi, value);
    edit.Transfer(Annotations::kMove, phi, value);
    edit.Remove(phi);
  }
  if (head.merge() && head.merge() == tail.MergeDeclaration()) edit.Remove(head.merge());
  edit.MergeWithSuccessor(head);
}

const RegisterTransformation kKind("Merges a block into its only predecessor.", Check, Apply);

}  // namespace
}  // namespace morph
