// - %result = OpLogicalAnd %type %a %b
// + %result = not (not %a or not %b)
//
// And likewise for OpLogicalOr, OpBitwiseAnd and OpBitwiseOr.

#include "transformations/identities/apply_de_morgan.h"

namespace morph {
namespace {

using Message = proto::TransformationApplyDeMorgan;

Term Dual(Inst inst, Op negation, Op dual) {
  const Term not_a(negation, {Term(inst.operand(0))});
  const Term not_b(negation, {Term(inst.operand(1))});
  return {negation, {Term(dual, {not_a, not_b})}};
}

}  // namespace

Term TermOf(const Context& context, const Message& step) {
  const Inst inst = context.module().value(step.result_id());
  switch (inst.opcode()) {
    case Op::OpLogicalAnd:
      return Dual(inst, Op::OpLogicalNot, Op::OpLogicalOr);
    case Op::OpLogicalOr:
      return Dual(inst, Op::OpLogicalNot, Op::OpLogicalAnd);
    case Op::OpBitwiseAnd:
      return Dual(inst, Op::OpNot, Op::OpBitwiseOr);
    case Op::OpBitwiseOr:
      return Dual(inst, Op::OpNot, Op::OpBitwiseAnd);
    default:
      return {};
  }
}

namespace {

const RegisterRewrite<Message, TermOf> kKind(
    "Turns an and into an or of negations, or the reverse.");

}  // namespace
}  // namespace morph
