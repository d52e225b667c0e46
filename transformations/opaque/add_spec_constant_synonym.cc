// + %fresh = OpSpecConstant %type ...
//
// With no SpecId nothing can specialize it, so it equals the constant that it copies.

#include "core/plugin.h"
#include "proto/opaque.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddSpecConstantSynonym;

Op SpecializedForm(Inst constant) {
  switch (constant.opcode()) {
    case Op::OpConstantTrue:
      return Op::OpSpecConstantTrue;
    case Op::OpConstantFalse:
      return Op::OpSpecConstantFalse;
    case Op::OpConstant:
      return Op::OpSpecConstant;
    case Op::OpConstantComposite:
      return Op::OpSpecConstantComposite;
    default:
      return Op::OpNop;
  }
}

Verdict Check(const Context& context, const Message& step) {
  const Inst constant = context.module().value(step.constant_id());
  return Verdict()
      .Require(SpecializedForm(constant) != Op::OpNop, "the constant is missing")
      .Require(context.TraitsOf(constant.type()).is_ordinary(), "its type has rules of its own")
      .Prove(CanHaveSynonyms(context, constant), "the constant cannot have synonyms");
}

void Apply(Context& context, const Message& step) {
  const Inst constant = context.module().value(step.constant_id());
  NewInst copy = constant.Copy();
  copy.opcode = SpecializedForm(constant);
  copy.result = step.fresh_id();
  const Inst added = context.Edit().AddGlobal(copy);
  context.Edit().Inherit(added, constant);
  RecordSynonym(context, {added}, {constant});
}

const RegisterTransformation kKind("Copies a constant as one that has no SpecId.", Check, Apply);

}  // namespace
}  // namespace morph
