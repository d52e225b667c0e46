// + %fresh = OpLogicalNot %bool %condition
// - OpBranchConditional %condition %a %b 1 9
// + OpBranchConditional %fresh %b %a 9 1

#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationSwapConditionalBranchOperands;

Verdict Check(const Context& context, const Message& step) {
  const Inst branch = Find(context.module(), step.instruction_descriptor());
  return Verdict().Require(branch.Is(Op::OpBranchConditional),
                           "the instruction is missing, or not an OpBranchConditional");
}

void Apply(Context& context, const Message& step) {
  const Inst branch = Find(context.module(), step.instruction_descriptor());
  const Use use = branch.use(at::OpBranchConditional::kCondition);
  const Inst condition = use.value();
  Editor edit = context.Edit();
  edit.InsertBefore(EndOf(branch.block()),
                    {Op::OpLogicalNot, condition.type_id(), step.fresh_id(), {condition.id()}});
  edit.SetOperand(use, step.fresh_id());
  edit.SwapArms(branch);
}

const RegisterTransformation kKind("Negates a branch's condition and swaps its labels.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
