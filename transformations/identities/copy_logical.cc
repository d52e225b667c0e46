// + %twin = OpCopyLogical %twin_type %value
// + %fresh = OpCopyLogical %type %twin
// - ... %value ...
// + ... %fresh ...
//
// The twin type is another declaration of the same struct or array.

#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "core/rules/rewrites.h"
#include "proto/identities.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationCopyLogical;

Verdict Check(const Context& context, const Message& step) {
  const Use use = Find(context.module(), step.use());
  const Type type = use.value().type();
  const Type twin = context.module().type(step.twin_type_id());
  return CheckComputedOperand(context, use)
      .Require(context.module().version() >= Version(1, 4), "OpCopyLogical needs SPIR-V 1.4")
      .Require(type.Is(Op::OpTypeStruct, Op::OpTypeArray),
               "the operand is not a struct or an array")
      .Require(
          twin != type && twin.opcode() == type.opcode() && twin.WordsFrom(0) == type.WordsFrom(0),
          "the other type is not a twin")
      .Vouch(context.TraitsOf(type).is_ordinary() && context.TraitsOf(twin).is_ordinary(),
             "such a type may not be copied")
      .Prove(!IsDecorated(use.value()) && !context.TraitsOf(twin).Has(Traits::kRelaxedPrecision),
             "a decoration would be lost, or precision");
}

void Apply(Context& context, const Message& step) {
  const Use use = Find(context.module(), step.use());
  const Inst value = use.value();
  Editor edit = context.Edit();
  const Inst twin = edit.InsertBefore(
      InsertionPointFor(use),
      {Op::OpCopyLogical, step.twin_type_id(), step.twin_fresh_id(), {value.id()}});
  const Inst copy =
      edit.InsertAfter(twin, {Op::OpCopyLogical, value.type_id(), step.fresh_id(), {twin.id()}});
  edit.Inherit(twin, value);
  edit.Inherit(copy, value);
  edit.SetOperand(use, copy.id());
  RecordSynonym(context, {copy}, {value});
}

const RegisterTransformation kKind("Copies a struct or an array to a twin type, and back.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
