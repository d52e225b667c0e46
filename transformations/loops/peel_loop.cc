// + %outer = OpLabel
// + OpLoopMerge %outer_merge %outer_continue None
// + a copy of the loop's blocks, which breaks to %outer_merge
//   the loop, up to the phis of its merge block
// + %outer_continue = OpLabel
// + OpBranchConditional %false %outer %outer_merge
// + %outer_merge = OpLabel
// + a phi for each of those phis
//
// The outer loop runs once. It is there so that the first trip has something to break out of.

#include "core/fresh_ids.h"
#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/loops.pb.h"
#include "transformations/loops/loop_parts.h"

namespace morph {
namespace {

using Message = proto::TransformationPeelLoop;

Verdict Check(const Context& context, const Message& step) {
  const Loop loop(context, context.module().block(step.header_id()));
  const FreshIdMap ids(step.copy_id());
  Verdict verdict = TripCopy(loop, step.copy_id())
                        .Check(context)
                        .Require(FindBool(context, false), "the constant false is missing");
  for (Inst phi : loop.merge.Phis()) {
    verdict = verdict.Require(ids.CanMap(context, phi.id()), "a phi has no fresh id")
                  .And(CheckPhiOf(context, phi));
  }
  return verdict;
}

void Apply(Context& context, const Message& step) {
  const Loop loop(context, context.module().block(step.header_id()));
  const Id outer_id = step.outer_header_fresh_id();
  TripCopy trip(loop, step.copy_id());
  Editor edit = context.Edit();
  const Block merge = edit.SplitBlock(StartOf(loop.merge), step.outer_merge_fresh_id());
  const Block latch = edit.SplitBlock(loop.merge.terminator(), step.outer_continue_fresh_id());
  edit.ReplaceUsesIf(loop.header.label(), outer_id, [&](Use use) {
    return !use.user().Is(Op::OpPhi) && !loop.walk.Contains(use.user().block());
  });
  const Block outer =
      edit.AddBlockBefore(loop.header.label(), outer_id,
                          {Op::OpBranch, 0, 0, {trip.IdOf(context, loop.header.label())}});
  edit.InsertAfter(
      outer.label(),
      {Op::OpLoopMerge, 0, 0, {merge.id(), latch.id(), Literal(spv::LoopControlMask::MaskNone)}});
  edit.Inherit(outer.label(), loop.header.label());
  edit.Replace(
      latch.terminator(),
      {Op::OpBranchConditional, 0, 0, {FindBool(context, false).id(), outer_id, merge.id()}});
  trip.Add(context, outer.terminator(), loop.entrance, outer_id, merge.id());

  FreshIdMap ids(step.copy_id());
  for (Inst phi : loop.merge.Phis()) {
    const Id id = ids.Map(context, phi.id());
    edit.ReplaceUses(phi, id);
    NewInst joined = {Op::OpPhi, phi.type_id(), id, trip.EntriesFor(context, phi)};
    edit.Inherit(edit.InsertAfter(merge.label(), joined.AddIds({phi.id(), latch.id()})), phi);
    CopyValueDecorations(context, phi, id);
  }
}

const RegisterTransformation kKind("Takes a loop's first trip before the loop.", Check, Apply);

}  // namespace
}  // namespace morph
