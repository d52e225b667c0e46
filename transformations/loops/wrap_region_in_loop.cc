// + %header = OpLabel
// + OpLoopMerge %merge %continue None
// + OpBranch %entry
//   %entry = OpLabel ... %exit = OpLabel ...
// + OpBranch %continue
// + %continue = OpLabel
// + OpBranchConditional %false %header %merge
// + %merge = OpLabel
//   the exit's terminator

#include "core/analysis/regions.h"
#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/loops.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationWrapRegionInLoop;

Verdict Check(const Context& context, const Message& step) {
  const Region region(context.flow(), context.module().block(step.entry_block_id()),
                      context.module().block(step.exit_block_id()));
  const Block entry = region.entry();
  const Verdict verdict =
      Verdict()
          .Require(region.RespectsConstructs(), "the blocks do not make a structured region")
          .Require(DistinctPredecessors(entry).size() == 1 && !entry.IsContinueTarget(),
                   "the entry has not exactly one predecessor, or is a continue target")
          .Require(!region.exit().merge(), "the exit heads a construct")
          .Require(FindBool(context, false), "the constant false is missing");
  if (verdict.is_inapplicable()) return verdict;
  return CheckSelectionAround(context, region, FindBool(context, false), entry.label());
}

void Apply(Context& context, const Message& step) {
  const Block entry = context.module().block(step.entry_block_id());
  const Block exit = context.module().block(step.exit_block_id());
  const Id header_id = step.header_fresh_id();
  Editor edit = context.Edit();
  const Block merge = edit.SplitBlock(exit.terminator(), step.merge_fresh_id());
  const Block latch = edit.SplitBlock(exit.terminator(), step.continue_fresh_id());
  edit.ReplaceUsesIf(entry.label(), header_id, [](Use use) { return !use.user().Is(Op::OpPhi); });
  for (Inst phi : entry.Phis()) edit.SetOperand(phi.use(at::OpPhi::kVariable + 1), header_id);
  const Block header =
      edit.AddBlockBefore(entry.label(), header_id, {Op::OpBranch, 0, 0, {entry.id()}});
  edit.InsertAfter(
      header.label(),
      {Op::OpLoopMerge, 0, 0, {merge.id(), latch.id(), Literal(spv::LoopControlMask::MaskNone)}});
  edit.Inherit(header.label(), entry.label());
  edit.Replace(
      latch.terminator(),
      {Op::OpBranchConditional, 0, 0, {FindBool(context, false).id(), header_id, merge.id()}});
}

const RegisterTransformation kKind("Wraps a region in a loop that runs once.", Check, Apply);

}  // namespace
}  // namespace morph
