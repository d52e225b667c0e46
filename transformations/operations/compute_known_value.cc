// + %fresh = any operation on known values, such as OpSDiv %int %hidden_7 %minus_3
//
// The check evaluates it, so no operand needs a guard.

#include "core/plugin.h"
#include "core/rules/raw_instructions.h"
#include "core/semantics/table.h"
#include "proto/operations.pb.h"
#include "transformations/operations/injected.h"
#include "transformations/operations/known.h"

namespace morph {
namespace {

using Message = proto::TransformationComputeKnownValue;

Verdict Check(const Context& context, const Message& step) {
  const NewInst inst = Decode(step.instruction());
  const Verdict verdict =
      CheckComputation(context, inst, Find(context.module(), step.insert_before()));
  if (verdict.is_inapplicable()) return verdict;
  return verdict.Prove(Known::OfResult(context, inst),
                       "an operand is not known, or the result is undefined or inexact");
}

void Apply(Context& context, const Message& step) {
  const NewInst inst = Decode(step.instruction());
  // Only an operation with a domain needs its operands' values to be seen as defined.
  const semantics::Row* row = RowOf(OpcodeOf(context.module(), inst));
  const bool is_inside =
      row != nullptr && row->domain.operands != 0 && Known::OfResult(context, inst);
  const Inst result =
      context.Edit().InsertBefore(Find(context.module(), step.insert_before()), inst);
  // It gets no synonym: in a constant's place, a float sum could be regrouped with its neighbours.
  if (is_inside) context.definedness().Declare(result, Definedness::Level::kDefined);
}

const RegisterTransformation kKind("Computes on known values, with no guard.", Check, Apply);

}  // namespace
}  // namespace morph
