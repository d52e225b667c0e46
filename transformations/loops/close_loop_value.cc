//   %merge = OpLabel
// + %fresh = OpPhi %type %value %each_predecessor ...
// - ... %value ...                          after the loop
// + ... %fresh ...
//
// A loop can be peeled or unrolled once all its values leave in this way.

#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/loops.pb.h"
#include "transformations/loops/loop_parts.h"

namespace morph {
namespace {

using Message = proto::TransformationCloseLoopValue;

Verdict Check(const Context& context, const Message& step) {
  const Loop loop(context, context.module().block(step.header_id()));
  const Inst value = context.module().value(step.value_id());
  Verdict verdict = Verdict()
                        .Require(loop, "the block does not head a small, plain loop")
                        .Require(loop.walk.Contains(value.block()) &&
                                     context.flow().Dominates(value.block(), loop.merge),
                                 "the value is not computed on every way out of the loop")
                        .Require(context.TraitsOf(value.type()).is_data(),
                                 "a phi may not take a value of that type")
                        .And(CheckPhiOf(context, value));
  for (Use use : value.uses()) {
    verdict = verdict.Require(
        !loop.IsEscaping(use) || context.flow().Dominates(loop.merge, use.point().block()),
        "an unreachable block uses the value");
  }
  return verdict;
}

void Apply(Context& context, const Message& step) {
  const Loop loop(context, context.module().block(step.header_id()));
  const Inst value = context.module().value(step.value_id());
  NewInst phi = {Op::OpPhi, value.type_id(), step.fresh_id()};
  for (Block parent : DistinctPredecessors(loop.merge)) phi.AddIds({value.id(), parent.id()});
  Editor edit = context.Edit();
  const Inst added = edit.InsertAfter(loop.merge.label(), phi);
  edit.Inherit(added, value);
  CopyValueDecorations(context, value, added.id());
  edit.ReplaceUsesIf(value, added.id(), [&](Use use) { return loop.IsEscaping(use); });
  RecordSynonym(context, {added}, {value});
}

const RegisterTransformation kKind("Takes a value out of a loop through a phi.", Check, Apply,
                                   StepRole::kSupporting);

}  // namespace
}  // namespace morph
