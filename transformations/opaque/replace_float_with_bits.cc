// + %fresh = OpBitcast %float %bits
// - ... %constant ...
// + ... %fresh ...
//
// The integer can then be hidden in ways that are exact, as float arithmetic is not.

#include "core/analysis/constant_values.h"
#include "core/plugin.h"
#include "core/rules/rewrites.h"
#include "proto/opaque.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceFloatWithBits;

Verdict Check(const Context& context, const Message& step) {
  const Use use = Find(context.module(), step.use());
  const Inst constant = use.value();
  const Inst bits = context.module().value(step.bits_id());
  return CheckComputedOperand(context, use)
      .Require(constant.Is(Op::OpConstant) && constant.type().is_float(),
               "the operand is not a constant float")
      .Require(bits.Is(Op::OpConstant) && bits.type().is_int() &&
                   bits.type().width() == constant.type().width() &&
                   context.TraitsOf(bits.type()).is_data(),
               "the bits are not a constant integer of that width")
      .Prove(bits.ConstantBits() == constant.ConstantBits(), "the bits differ")
      .Prove(CanHaveSynonyms(context, bits), "the bits are irrelevant or decorated")
      .Prove(IsOrdinaryFloat(constant.ConstantBits(), constant.type()),
             "a cast may change a denormal, an infinity or a NaN");
}

void Apply(Context& context, const Message& step) {
  const Use use = Find(context.module(), step.use());
  const Inst constant = use.value();
  const Inst cast = context.Edit().InsertBefore(
      InsertionPointFor(use),
      {Op::OpBitcast, constant.type_id(), step.fresh_id(), {step.bits_id()}});
  context.Edit().SetOperand(use, cast.id());
  RecordSynonym(context, {cast}, {constant});
}

const RegisterTransformation kKind("Casts a constant float from its bits.", Check, Apply);

}  // namespace
}  // namespace morph
