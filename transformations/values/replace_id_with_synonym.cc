// - ... %value ...
// + ... %synonym ...

#include "core/analysis/operand_roles.h"
#include "core/plugin.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceIdWithSynonym;

Verdict Check(const Context& context, const Message& step) {
  const Use use = Find(context.module(), step.id_use_descriptor());
  const Inst value = use.value();
  const Inst synonym = context.module().value(step.synonymous_id());
  const bool differs_in_sign =
      DiffersAtMostInSign(value.type(), synonym.type()) && IgnoresSignedness(use);
  return CheckReplacement(context, use, synonym)
      .Require(synonym.type() == value.type() || differs_in_sign, "the synonym is of another type")
      .Prove(context.facts().synonyms().AreEqual({value}, {synonym}),
             "they are not known to be synonyms")
      .Prove(CanHaveSynonyms(context, value) && CanHaveSynonyms(context, synonym),
             "one of them cannot have synonyms");
}

void Apply(Context& context, const Message& step) {
  context.Edit().SetOperand(Find(context.module(), step.id_use_descriptor()), step.synonymous_id());
}

const RegisterTransformation kKind("Replaces an operand with an equal value.", Check, Apply);

}  // namespace
}  // namespace morph
