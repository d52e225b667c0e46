// - %result = OpIAdd %type %a %b
// + %result = (%a ^ %b) + (%a & %b) * 2
//
// And likewise for the other sums and bitwise operations, each in two forms.

#include "transformations/identities/expand_to_mixed_arithmetic.h"

namespace morph {
namespace {

using Message = proto::TransformationExpandToMixedArithmetic;

}  // namespace

Term TermOf(const Context& context, const Message& step) {
  const Inst inst = context.module().value(step.result_id());
  const Term a(inst.operand(0));
  const Term b(inst.operand(1));
  const bool second = step.second_form();
  switch (inst.opcode()) {
    case Op::OpIAdd:
      return second ? (a | b) + (a & b) : (a ^ b) + (a & b) * 2;
    case Op::OpISub:
      return second ? (a & ~b) - (~a & b) : a + ~b + 1;
    case Op::OpBitwiseXor:
      return second ? a + b - (a & b) * 2 : (a | b) - (a & b);
    case Op::OpBitwiseAnd:
      return second ? (~a | b) - ~a : a + b - (a | b);
    case Op::OpBitwiseOr:
      return second ? (a & ~b) + b : a + b - (a & b);
    case Op::OpNot:
      return second ? -(a + 1) : -a - 1;
    case Op::OpSNegate:
      return second ? ~(a - 1) : ~a + 1;
    default:
      return {};
  }
}

namespace {

const RegisterRewrite<Message, TermOf> kKind(
    "Spells a sum with bitwise operations, or the reverse.");

}  // namespace
}  // namespace morph
