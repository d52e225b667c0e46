// - %result = OpIAdd %type %a %b
// + %fresh = OpIAddCarry %pair %a %b
// + %result = OpCompositeExtract %type %fresh 0
//
// Likewise OpISubBorrow, OpUMulExtended and OpSMulExtended.

#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "core/rules/rewrites.h"
#include "proto/arithmetic.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceAddSubMulWithCarryingExtended;

Type PairType(const Context& context, const Message& step, Type half) {
  if (step.struct_type_id() != 0) return context.module().type(step.struct_type_id());
  return context.FindType({Op::OpTypeStruct, 0, 0, {half.id(), half.id()}});
}

Verdict Check(const Context& context, const Message& step) {
  const Inst inst = context.module().value(step.result_id());
  const Type type = inst.type();
  const Type pair = PairType(context, step, type);
  const bool is_pair = pair.is_struct() && pair.component_count() == 2 &&
                       pair.component(0) == type && pair.component(1) == type;
  const Verdict verdict =
      Verdict()
          .Require(inst.Is(Op::OpIAdd, Op::OpISub, Op::OpIMul),
                   "the instruction is missing, or not OpIAdd, OpISub or OpIMul")
          .Require(ExtendedFormOf(inst) != Op::OpNop,
                   "its types differ, or it adds or subtracts signed integers")
          .Require(is_pair, "the struct type is missing")
          .Require(context.TraitsOf(type).is_data(), "the type has rules of its own")
          .Prove(!context.TraitsOf(pair).Has(Traits::kRelaxedPrecision),
                 "the struct type has relaxed precision")
          .Vouch(!context.TraitsOf(pair).Has(Traits::kBuiltIn), "the struct type is a built-in");
  if (step.keep_annotations()) return verdict.And(CheckExpansion(context, inst));
  return verdict.Prove(!IsDecorated(inst), "the result loses its decorations");
}

void Apply(Context& context, const Message& step) {
  const Inst inst = context.module().value(step.result_id());
  Editor editor = context.Edit();
  editor.InsertBefore(inst, {ExtendedFormOf(inst),
                             PairType(context, step, inst.type()).id(),
                             step.struct_fresh_id(),
                             {inst.word(0), inst.word(1)}});
  editor.Replace(
      inst,
      {Op::OpCompositeExtract, inst.type_id(), inst.id(), {step.struct_fresh_id(), Literal(0)}});
  if (!step.keep_annotations()) editor.Transfer(Annotations::kDrop, inst, 0);
}

const RegisterTransformation kKind("Takes a sum or product from the low half of a wider one.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
