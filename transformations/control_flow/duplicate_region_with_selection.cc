// + %new_entry = OpLabel
// + OpSelectionMerge %merge None
// + OpBranchConditional %condition %entry %entry_copy
//   %entry = OpLabel ... %exit = OpLabel ...
// + OpBranch %merge
// + %entry_copy = OpLabel ... %exit_copy = OpLabel ...
// + OpBranch %merge
// + %merge = OpLabel
// + %phi = OpPhi %type %value %exit %value_copy %exit_copy     for each value that reaches the exit
//   the exit's terminator

#include <algorithm>
#include <vector>

#include "core/analysis/effects.h"
#include "core/analysis/regions.h"
#include "core/fresh_ids.h"
#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationDuplicateRegionWithSelection;

Region RegionOf(const Context& context, const Message& step) {
  return {context.flow(), context.module().block(step.entry_block_id()),
          context.module().block(step.exit_block_id())};
}

bool IsOutside(const Region& region, Use use) {
  return !region.Contains(use.user().block()) || use.user() == region.exit().terminator();
}

bool GetsAPhi(const Context& context, const Message& step, const Region& region, Inst inst) {
  const auto names_it = [&](const proto::UInt32Pair& pair) { return pair.first() == inst.id(); };
  return inst.IsValue() && context.flow().Dominates(inst.block(), region.exit()) &&
         (context.TraitsOf(inst.type()).is_data() ||
          (AllowsPhiOfPointer(inst.type()) &&
           std::ranges::any_of(step.original_id_to_phi_id(), names_it)));
}

Verdict CheckInstructions(const Context& context, const Message& step, const Region& region) {
  const FreshIdMap copies(step.original_id_to_duplicate_id());
  const FreshIdMap phis(step.original_id_to_phi_id());
  Verdict verdict;
  for (Inst inst : region.Instructions()) {
    if (inst == region.exit().terminator()) continue;
    const bool gets_phi = GetsAPhi(context, step, region, inst);
    const bool keeps_decorations = step.keep_decorations() || !IsDecorated(inst);
    verdict =
        verdict.Require(!inst.id() || copies.CanMap(context, inst.id()), "a result has no fresh id")
            .Require(!gets_phi || phis.CanMap(context, inst.id()), "a phi has no fresh id")
            .Prove(!EffectsOf(inst).is_opaque, "an instruction is not classified")
            .Prove(keeps_decorations, "decorations would be lost")
            .Vouch(keeps_decorations || HasOnlyValueDecorations(inst),
                   "a decoration does not suit a phi")
            .And(gets_phi ? CheckPhiOf(context, inst) : Verdict());
    for (Use use : inst.uses()) {
      if (!IsOutside(region, use)) continue;
      verdict = verdict.Require(gets_phi, "a result that no phi can take is used after the region")
                    .Vouch(context.flow().IsReachable(use.point().block()),
                           "an unreachable block uses a result");
    }
  }
  return verdict;
}

Verdict Check(const Context& context, const Message& step) {
  const Region region = RegionOf(context, step);
  const SmallVector<Block> predecessors = DistinctPredecessors(region.entry());
  const Inst condition = context.module().value(step.condition_id());
  const FreshIdMap labels(step.original_label_to_duplicate_label());
  const auto has_label = [&](Block block) { return labels.CanMap(context, block.id()); };
  const Verdict verdict =
      Verdict()
          .Require(region.RespectsConstructs(), "the blocks do not make a structured region")
          .Require(predecessors.size() == 1 && !region.entry().is_loop_header(),
                   "the entry has not exactly one predecessor")
          .Require(!region.exit().merge(), "the exit heads a construct")
          .Require(std::ranges::all_of(region.blocks(), has_label), "a block has no fresh id")
          .Require(condition.type().is_bool(), "the condition is missing, or not a bool");
  if (verdict.is_inapplicable()) return verdict;
  return CheckSelectionAround(context, region, condition, region.entry().label())
      .And(CheckStaysConverged(context, region, condition))
      .And(CheckInstructions(context, step, region));
}

// Leaves the exit branching to the merge block, which it returns.
Block Enclose(Context& context, const Message& step, const Region& region, Id entry_copy) {
  const Block entry = region.entry();
  Editor edit = context.Edit();
  const Block merge = edit.SplitBlock(region.exit().terminator(), step.merge_label_fresh_id());
  edit.ReplaceUsesIf(entry.label(), step.new_entry_fresh_id(),
                     [](Use use) { return !use.user().Is(Op::OpPhi); });
  for (Inst phi : entry.Phis())
    edit.SetOperand(phi.use(at::OpPhi::kVariable + 1), step.new_entry_fresh_id());
  const Block header = edit.AddBlockBefore(
      entry.label(), step.new_entry_fresh_id(),
      {Op::OpBranchConditional, 0, 0, {step.condition_id(), entry.id(), entry_copy}});
  edit.InsertAfter(
      header.label(),
      {Op::OpSelectionMerge, 0, 0, {merge.id(), Literal(spv::SelectionControlMask::MaskNone)}});
  edit.Inherit(header.label(), entry.label());
  return merge;
}

void Apply(Context& context, const Message& step) {
  const Region region = RegionOf(context, step);
  std::vector<Inst> results = region.Instructions();
  std::erase_if(results, [&](Inst inst) { return !GetsAPhi(context, step, region, inst); });
  FreshIdMap labels(step.original_label_to_duplicate_label());
  FreshIdMap copies(step.original_id_to_duplicate_id());
  FreshIdMap phis(step.original_id_to_phi_id());
  const auto copy_id = [&](Inst inst) {
    if (!inst.id() || !region.Contains(inst.block())) return inst.id();
    return (inst.Is(Op::OpLabel) ? labels : copies).Map(context, inst.id());
  };

  const Block merge = Enclose(context, step, region, copy_id(region.entry().label()));
  Editor edit = context.Edit();
  Inst last = region.exit().terminator();
  for (Block block : region.blocks()) {
    for (Inst inst : Chain<Inst>(block.label(), block.terminator())) {
      last = edit.InsertAfter(last, CopyWithIds(inst, copy_id(inst), copy_id));
      edit.Inherit(last, inst);
      if (step.keep_decorations()) edit.Transfer(Annotations::kKeep, inst, last.id());
    }
    last = edit.InsertAfter(last, CopyWithIds(block.terminator(), 0, copy_id));
  }
  const Block exit_copy = context.module().block(copy_id(region.exit().label()));
  edit.MoveBlockAfter(exit_copy, merge);

  for (Inst result : results) {
    const Id id = phis.Map(context, result.id());
    edit.ReplaceUsesIf(result, id, [&](Use use) { return !region.Contains(use.user().block()); });
    const NewInst phi = {Op::OpPhi,
                         result.type_id(),
                         id,
                         {result.id(), region.exit().id(), copy_id(result), exit_copy.id()}};
    edit.Inherit(edit.InsertBefore(merge.terminator(), phi), result);
    if (step.keep_decorations()) {
      CopyValueDecorations(context, result, id);
    } else {
      edit.Transfer(Annotations::kMove, result, id);
    }
  }
}

const RegisterTransformation kKind("Chooses between a region and a copy of it.", Check, Apply);

}  // namespace
}  // namespace morph
