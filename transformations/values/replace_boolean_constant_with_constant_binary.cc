// + %fresh = OpSLessThan %bool %int_1 %int_2
// - ... %true ...
// + ... %fresh ...
//
// Any comparison of two constants will do, and later steps may hide those.

#include "core/analysis/comparisons.h"
#include "core/analysis/constant_values.h"
#include "core/plugin.h"
#include "core/rules/rewrites.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceBooleanConstantWithConstantBinary;

Verdict Check(const Context& context, const Message& step) {
  const Use use = Find(context.module(), step.id_use_descriptor());
  const Inst lhs = context.module().value(step.lhs_id());
  const Inst rhs = context.module().value(step.rhs_id());
  const Type type = lhs.type();
  const Comparison* comparison = Comparison::Of(static_cast<Op>(step.opcode()));
  const bool is_exact = !type.is_float() || (IsOrdinaryFloat(lhs.ConstantBits(), type) &&
                                             IsOrdinaryFloat(rhs.ConstantBits(), type));
  const bool result = comparison && comparison->Holds(lhs.ConstantBits(), rhs.ConstantBits(), type);
  return CheckComputedOperand(context, use)
      .Require(use.value().type().is_bool() && use.value().IsFixedConstant(),
               "the operand is not a boolean constant")
      .Require(lhs.Is(Op::OpConstant) && rhs.Is(Op::OpConstant) && type == rhs.type(),
               "the two sides are not constants of one type")
      .Require(comparison && comparison->Takes(type) && context.TraitsOf(type).is_data(),
               "the opcode is not a comparison of that type")
      .Prove(CanHaveSynonyms(context, lhs) && CanHaveSynonyms(context, rhs),
             "one side is irrelevant or decorated")
      .Prove(is_exact, "one side is a denormal, an infinity or a NaN")
      .Prove(result == use.value().Is(Op::OpConstantTrue), "the comparison has the other result");
}

void Apply(Context& context, const Message& step) {
  const Use use = Find(context.module(), step.id_use_descriptor());
  const Id fresh = step.fresh_id_for_binary_operation();
  context.Edit().InsertBefore(InsertionPointFor(use), {static_cast<Op>(step.opcode()),
                                                       use.value().type_id(),
                                                       fresh,
                                                       {step.lhs_id(), step.rhs_id()}});
  context.Edit().SetOperand(use, fresh);
}

const RegisterTransformation kKind("Replaces true or false with a comparison.", Check, Apply);

}  // namespace
}  // namespace morph
