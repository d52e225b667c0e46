// - ... %value ...
// + ... %value + (%other * %other & 2) ...
//
// Each form gives an integer back, whatever %other is.

#include "transformations/opaque/wrap_operand_in_opaque_identity.h"

namespace morph {
namespace {

using Message = proto::TransformationWrapOperandInOpaqueIdentity;

}  // namespace

Term TermOf(const Context& context, const Message& step) {
  const Term value = IntegerTerm(Find(context.module(), step.use()).value());
  const Term other(context.module().value(step.other_id()));
  const Term odd = other | 1;
  switch (step.form()) {
    case Message::ADD_NOTHING:
      return value + ((other * other) & 2);
    case Message::FLIP_NOTHING:
      return value ^ ((other * (other + 1)) & 1);
    case Message::TIMES_ONE:
      return value * ((odd * odd) & 7);
    case Message::SPLIT_BY_MASK:
      return (value & other) | (value & ~other);
    case Message::ADD_AND_TAKE_AWAY:
      return (value | other) + (value & other) - other;
    default:
      return {};
  }
}

namespace {

const RegisterOperandRewrite<Message, TermOf> kKind(
    "Mixes another value into an integer, to no effect.");

}  // namespace
}  // namespace morph
