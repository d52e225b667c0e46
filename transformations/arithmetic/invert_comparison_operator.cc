// - %result = OpFOrdLessThan %bool %a %b
// + %fresh = OpFUnordGreaterThanEqual %bool %a %b
// + %result = OpLogicalNot %bool %fresh

#include "core/analysis/comparisons.h"
#include "core/plugin.h"
#include "core/rules/rewrites.h"
#include "proto/arithmetic.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationInvertComparisonOperator;

Verdict Check(const Context& context, const Message& step) {
  const Inst inst = context.module().value(step.operator_id());
  return Verdict()
      .Require(Comparison::Of(inst.opcode()), "the instruction is missing, or not a comparison")
      .And(CheckExpansion(context, inst));
}

void Apply(Context& context, const Message& step) {
  const Inst inst = context.module().value(step.operator_id());
  NewInst inverse = inst.Copy();
  inverse.opcode = Comparison::Of(inst.opcode())->Inverse().opcode;
  inverse.result = step.fresh_id();
  context.Edit().InsertBefore(inst, inverse);
  context.Edit().Replace(inst, {Op::OpLogicalNot, inst.type_id(), inst.id(), {step.fresh_id()}});
}

const RegisterTransformation kKind("Negates the opposite of a comparison.", Check, Apply);

}  // namespace
}  // namespace morph
