// - OpBranch %next
// + OpBranchConditional %true %next %continue    (or %false %continue %next)
//
// Each phi of %continue, the innermost loop's continue target, gets a value for the new edge.

#include "core/plugin.h"
#include "core/rules/exits.h"
#include "proto/dead_code.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddDeadContinue;

Block TargetOf(Inst loop) { return loop.operand(at::OpLoopMerge::kContinueTarget).block(); }

Verdict Check(const Context& context, const Message& step) {
  const Block from = context.module().block(step.from_block());
  const Inst loop = LoopToContinue(context, from);
  return Verdict()
      .Require(from, "the block is missing")
      .Require(FindBool(context, step.continue_condition_value()),
               "the condition's constant is missing")
      .Require(loop, "the block is not in the body of a loop")
      .And(CheckExit(context, from, TargetOf(loop), loop, step.phi_id()));
}

void Apply(Context& context, const Message& step) {
  const Block from = context.module().block(step.from_block());
  const bool value = step.continue_condition_value();
  context.Edit().AddExit(from, TargetOf(LoopToContinue(context, from)),
                         {FindBool(context, value).id(), value}, step.phi_id());
}

const RegisterTransformation kKind("Adds a continue that is never taken.", Check, Apply);

}  // namespace
}  // namespace morph
