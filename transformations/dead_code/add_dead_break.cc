// - OpBranch %next
// + OpBranchConditional %true %next %merge    (or %false %merge %next)
//
// Each phi of %merge gets a value for the new edge.

#include <algorithm>

#include "core/plugin.h"
#include "core/rules/exits.h"
#include "proto/dead_code.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddDeadBreak;

Verdict Check(const Context& context, const Message& step) {
  const Block from = context.module().block(step.from_block());
  const Block to = context.module().block(step.to_block());
  return Verdict()
      .Require(from && to, "a block is missing")
      .Require(FindBool(context, step.break_condition_value()),
               "the condition's constant is missing")
      .Require(std::ranges::count(BreakTargets(context, from), to),
               "the target is not a merge block that the block may break to")
      .And(CheckExit(context, from, to, to.MergeDeclaration(), step.phi_id()));
}

void Apply(Context& context, const Message& step) {
  const Module& module = context.module();
  const bool value = step.break_condition_value();
  context.Edit().AddExit(module.block(step.from_block()), module.block(step.to_block()),
                         {FindBool(context, value).id(), value}, step.phi_id());
}

const RegisterTransformation kKind("Adds a break that is never taken.", Check, Apply);

}  // namespace
}  // namespace morph
