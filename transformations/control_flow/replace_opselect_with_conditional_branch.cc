// + OpSelectionMerge %block None
// + OpBranchConditional %condition %yes %no       either block may be left out
// + %yes = OpLabel
// + OpBranch %block
// + %no = OpLabel
//   OpBranch %block
//   %block = OpLabel
// - %result = OpSelect %type %condition %a %b
// + %result = OpPhi %type %a %yes %b %no

#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceOpSelectWithConditionalBranch;

bool StartsItsBlock(Inst inst) {
  for (inst = inst.previous(); inst.IsDebugInfo();) inst = inst.previous();
  return inst.Is(Op::OpLabel);
}

Verdict Check(const Context& context, const Message& step) {
  const Inst select = context.module().def(step.select_id());
  const Inst condition = select.operand(at::OpSelect::kCondition);
  const Block block = select.block();
  const SmallVector<Block> predecessors = block.Predecessors();
  const Block header = predecessors.size() == 1 ? predecessors.front() : context.module().block(0);
  return Verdict()
      .Require(select.Is(Op::OpSelect), "the instruction is missing, or not an OpSelect")
      .Require(condition.type().is_bool(), "the condition is a vector")
      .Require(StartsItsBlock(select), "the OpSelect is not its block's first instruction")
      .Require(step.true_block_id() || step.false_block_id(), "neither arm has a block")
      .Require(header.terminator().Is(Op::OpBranch) && !header.merge(),
               "the block is not reached by a single plain OpBranch")
      .Require(!block.MergeDeclaration() && !block.IsContinueTarget(),
               "the block is a merge block or a continue target")
      .Require(context.flow().IsReachable(block), "the block is unreachable")
      .Prove(context.IsDead(select) || context.definedness().IsDefined(condition),
             "the condition may be undefined")
      .Prove(HasOnlyValueDecorations(select), "a decoration does not suit a phi")
      .Vouch(HasOnlyValueDecorations(select), "a decoration does not suit a phi")
      .And(CheckPhiOf(context, select))
      .And(CheckNesting(context, header));
}

void Apply(Context& context, const Message& step) {
  const Inst select = context.module().def(step.select_id());
  const Block block = select.block();
  const Block header = block.Predecessors().front();
  const Id yes = step.true_block_id();
  const Id no = step.false_block_id();
  Editor edit = context.Edit();
  const auto place = [&](Block arm) {
    edit.MoveBlockBefore(block.label(), arm);
    edit.Inherit(arm.label(), block.label());
  };
  place(edit.AddDetour(header, yes ? yes : no, {select.word(at::OpSelect::kCondition), !yes}));
  if (yes && no) place(edit.FillEmptyArm(header, no));
  edit.MoveAfter(block.label(), select);
  edit.Replace(select, {Op::OpPhi,
                        select.type_id(),
                        0,
                        {select.word(at::OpSelect::kObject1), yes ? yes : header.id(),
                         select.word(at::OpSelect::kObject2), no ? no : header.id()}});
}

const RegisterTransformation kKind("Turns an OpSelect into a branch and a phi.", Check, Apply);

}  // namespace
}  // namespace morph
