//   the loop's blocks, whose back edge now leads to
// + a copy of them, which holds the continue target and the back edge
//
// So each trip does the work of two. Either half may break.

#include "core/plugin.h"
#include "proto/loops.pb.h"
#include "transformations/loops/loop_parts.h"

namespace morph {
namespace {

using Message = proto::TransformationUnrollLoop;

Verdict Check(const Context& context, const Message& step) {
  const Loop loop(context, context.module().block(step.header_id()));
  return TripCopy(loop, step.copy_id()).Check(context);
}

void Apply(Context& context, const Message& step) {
  const Loop loop(context, context.module().block(step.header_id()));
  TripCopy trip(loop, step.copy_id());
  Editor edit = context.Edit();
  // They stay available after the loop, but may then be a trip behind.
  for (Inst inst : loop.Instructions()) context.facts().synonyms().Forget(inst.id());
  trip.Add(context, loop.walk.blocks.back().terminator(), loop.latch, loop.latch.id(),
           loop.merge.id());
  for (Inst phi : loop.merge.Phis()) edit.AppendOperands(phi, trip.EntriesFor(context, phi));
  edit.ReplaceUsesIf(loop.header.label(), trip.IdOf(context, loop.header.label()),
                     [&](Use use) { return use.user() == loop.latch.terminator(); });
  edit.SetOperand(loop.header.merge().use(at::OpLoopMerge::kContinueTarget),
                  trip.IdOf(context, loop.continue_target.label()));
}

const RegisterTransformation kKind("Makes each trip of a loop do the work of two.", Check, Apply);

}  // namespace
}  // namespace morph
