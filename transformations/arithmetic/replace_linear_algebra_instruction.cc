// - %result = OpDot %float %a %b
// + %a0 = OpCompositeExtract %float %a 0
// + %b0 = OpCompositeExtract %float %b 0
// + %product0 = OpFMul %float %a0 %b0
// + ...
// + %result = OpFAdd %float %product0 %product1
//
// Likewise a transpose, and the products of scalars, vectors and matrices. Their precision is
// defined as that of these same products, summed in any order.

#include <vector>

#include "core/plugin.h"
#include "core/rules/linear_algebra.h"
#include "core/rules/rewrites.h"
#include "proto/arithmetic.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceLinearAlgebraInstruction;

Verdict Check(const Context& context, const Message& step) {
  const Inst inst = Find(context.module(), step.instruction_descriptor());
  const Verdict verdict =
      Verdict()
          .Require(inst, "the described instruction is missing")
          .Require(IsLinearAlgebra(inst), "it is not a linear algebra instruction")
          .And(CheckExpansion(context, inst));
  if (verdict.is_inapplicable()) return verdict;
  return verdict.Require(ExpandLinearAlgebra(inst, {}).size() == step.fresh_ids_size() + size_t{1},
                         "the number of fresh ids is wrong");
}

void Apply(Context& context, const Message& step) {
  const Inst inst = Find(context.module(), step.instruction_descriptor());
  const std::vector<NewInst> expansion = ExpandLinearAlgebra(inst, step.fresh_ids());
  for (size_t i = 0; i + 1 < expansion.size(); ++i) context.Edit().InsertBefore(inst, expansion[i]);
  context.Edit().Replace(inst, expansion.back());
}

const RegisterTransformation kKind("Spells out a vector or matrix operation.", Check, Apply);

}  // namespace
}  // namespace morph
