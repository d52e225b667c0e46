// + %fresh = OpTypeMatrix %column count

#include "core/plugin.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddTypeMatrix;

NewInst Declaration(const Message& step) {
  return {
      Op::OpTypeMatrix, 0, step.fresh_id(), {step.column_type_id(), Literal(step.column_count())}};
}

Verdict Check(const Context& context, const Message& step) {
  const Type column = context.module().type(step.column_type_id());
  return Verdict()
      .Require(context.module().Has(spv::Capability::Matrix), "the module cannot have matrices")
      .Require(column.is_vector() && column.scalar().is_float(),
               "the column type is not a vector of floats")
      .Require(step.column_count() >= 2 && step.column_count() <= 4,
               "no matrix has that many columns")
      .Require(!context.FindType(Declaration(step)), "the type already exists")
      .Vouch(column.component_count() <= 4, "the columns are too long");
}

void Apply(Context& context, const Message& step) { context.Edit().AddGlobal(Declaration(step)); }

const RegisterTransformation kKind("Declares a matrix type.", Check, Apply, StepRole::kSupporting);

}  // namespace
}  // namespace morph
