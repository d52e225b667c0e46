//   %entry = OpLabel
// - OpBranch %next
// + OpSelectionMerge %exit None
// + OpBranchConditional %irrelevant %next %next
//
// SPIR-V 1.6 forbids equal labels. With a selector the branch is OpSwitch %selector %next instead.

#include "core/analysis/regions.h"
#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "core/rules/exits.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationWrapRegionInSelection;

Inst ConditionOf(const Context& context, const Message& step) {
  if (step.selector_id()) return context.module().value(step.selector_id());
  const Type type = context.FindType({Op::OpTypeBool});
  const NewInst shape = ScalarConstantOf(type, step.branch_condition());
  // Only a fact tells which is irrelevant, and with equal labels any will do.
  const Inst irrelevant = FindConstant(context, shape, Relevance::kIrrelevant);
  return irrelevant ? irrelevant : FindConstant(context, shape, Relevance::kEither);
}

Verdict Check(const Context& context, const Message& step) {
  const Block entry = context.module().block(step.region_entry_block_id());
  const Block exit = context.module().block(step.region_exit_block_id());
  const Region region(context.flow(), entry, exit);
  const Inst condition = ConditionOf(context, step);
  const bool is_selector =
      condition.type().is_int() && context.TraitsOf(condition.type()).is_data();
  return Verdict()
      .Require(entry != exit && context.flow().Dominates(entry, exit),
               "the entry does not strictly dominate the exit")
      .Require(entry.terminator().Is(Op::OpBranch), "the entry does not end in OpBranch")
      .Require(!entry.merge(), "the entry is a loop header")
      .Require(!exit.MergeDeclaration() && !exit.IsContinueTarget(),
               "the exit is a merge block or a continue target")
      .Require(condition, "the condition is missing")
      .Require(!step.selector_id() || is_selector, "the selector is not an integer")
      .Require(step.selector_id() || AllowsEqualLabels(context.module()),
               "the two labels would be equal")
      .Vouch(region.RespectsConstructs(), "the blocks do not make a structured region")
      .And(step.selector_id() ? CheckStaysConverged(context, region, condition) : Verdict())
      .And(CheckSelectionAround(context, region, condition, entry.terminator()));
}

void Apply(Context& context, const Message& step) {
  const Inst branch = context.module().block(step.region_entry_block_id()).terminator();
  const Id next = branch.word(at::OpBranch::kTargetLabel);
  const Id condition = ConditionOf(context, step).id();
  Editor edit = context.Edit();
  edit.InsertBefore(branch,
                    {Op::OpSelectionMerge,
                     0,
                     0,
                     {step.region_exit_block_id(), Literal(spv::SelectionControlMask::MaskNone)}});
  edit.Replace(branch, step.selector_id()
                           ? NewInst{Op::OpSwitch, 0, 0, {condition, next}}
                           : NewInst{Op::OpBranchConditional, 0, 0, {condition, next, next}});
}

const RegisterTransformation kKind("Wraps a region in a selection that always enters it.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
