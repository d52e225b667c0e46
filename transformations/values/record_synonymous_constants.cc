// Changes no instruction. Two constants that hold the same bits become synonyms: a zero and an
// OpConstantNull, say, or a signed integer and an unsigned one.

#include "core/analysis/constant_values.h"
#include "core/plugin.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationRecordSynonymousConstants;

Verdict Check(const Context& context, const Message& step) {
  const Inst a = context.module().value(step.constant1_id());
  const Inst b = context.module().value(step.constant2_id());
  return Verdict()
      .Require(a.IsFixedConstant() && b.IsFixedConstant(), "a constant is missing")
      .Require(a != b, "they are one constant")
      .Require(a.type() == b.type() || DiffersAtMostInSign(a.type(), b.type()),
               "their types differ in more than sign")
      .Require(AreEqualConstants(a, b), "their values differ")
      .Prove(CanHaveSynonyms(context, a) && CanHaveSynonyms(context, b),
             "one of them cannot have synonyms");
}

void Apply(Context& context, const Message& step) {
  context.facts().synonyms().Add({context.module().value(step.constant1_id())},
                                 {context.module().value(step.constant2_id())});
}

const RegisterTransformation kKind("Records that two constants are equal.", Check, Apply,
                                   StepRole::kSupporting);

}  // namespace
}  // namespace morph
