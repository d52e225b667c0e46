// - ... %value ...
// + ... min(%value, max(%value, %other)) ...
//
// Or one of three other forms that give an integer back.

#include "transformations/identities/wrap_operand_in_min_max.h"

#include "spirv/unified1/GLSL.std.450.h"

namespace morph {
namespace {

using Message = proto::TransformationWrapOperandInMinMax;

}  // namespace

Term TermOf(const Context& context, const Message& step) {
  const Term value = IntegerTerm(Find(context.module(), step.use()).value());
  const Term other(context.module().value(step.other_id()));
  const GLSLstd450 min = step.is_signed() ? GLSLstd450SMin : GLSLstd450UMin;
  const GLSLstd450 max = step.is_signed() ? GLSLstd450SMax : GLSLstd450UMax;
  const GLSLstd450 clamp = step.is_signed() ? GLSLstd450SClamp : GLSLstd450UClamp;
  const Term low(min, {value, other});
  const Term high(max, {value, other});
  switch (step.form()) {
    case Message::MIN_OF_MAX:
      return {min, {value, high}};
    case Message::MAX_OF_MIN:
      return {max, {low, value}};
    case Message::CLAMP_TO_ITSELF:
      return {clamp, {other, value, value}};
    case Message::CLAMP_AROUND:
      return {clamp, {value, low, high}};
    default:
      return {};
  }
}

namespace {

const RegisterOperandRewrite<Message, TermOf> kKind(
    "Passes an integer through minima and maxima that keep it.");

}  // namespace
}  // namespace morph
