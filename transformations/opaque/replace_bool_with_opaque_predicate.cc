// - ... %true ...
// + ... (%x * (%x + 1) & 1) == 0 ...
//
// Each form holds for all integers %x and %y, of any width. For %false it is negated.

#include "transformations/opaque/replace_bool_with_opaque_predicate.h"

#include "core/analysis/comparisons.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceBoolWithOpaquePredicate;

}  // namespace

Term TermOf(const Context& context, const Message& step) {
  const Inst constant = Find(context.module(), step.use()).value();
  if (!constant.Is(Op::OpConstantTrue, Op::OpConstantFalse)) return {};
  const Term x = IntegerTerm(context.module().value(step.x_id()));
  const Term y(context.module().value(step.y_id()));
  const auto claim = [&](const Term& a, Op opcode, const Term& b) {
    return Term::Compare(
        constant.Is(Op::OpConstantTrue) ? opcode : Comparison::Of(opcode)->Inverse().opcode, a, b);
  };
  const Term odd = x | 1;
  switch (step.form()) {
    case Message::PRODUCT_OF_NEIGHBOURS:
      return claim((x * (x + 1)) & 1, Op::OpIEqual, x.Number(0));
    case Message::SECOND_BIT_OF_SQUARE:
      return claim((x * x) & 2, Op::OpIEqual, x.Number(0));
    case Message::ODD_SQUARE:
      return claim((odd * odd) & 7, Op::OpIEqual, x.Number(1));
    // Modulo 8 the one is 3, 6 or 7, and the other 0, 1 or 4.
    case Message::SEVEN_SQUARES:
      return claim(y * y * 7 - 1, Op::OpINotEqual, x * x);
    case Message::OR_ABOVE_AND:
      return claim(x | y, Op::OpUGreaterThanEqual, x & y);
    case Message::PARITY_OF_SUM:
      return claim((x + y) & 1, Op::OpIEqual, (x ^ y) & 1);
    default:
      return {};
  }
}

namespace {

const RegisterOperandRewrite<Message, TermOf> kKind(
    "Replaces true or false with a fact of number theory.");

}  // namespace
}  // namespace morph
