// - %phi = OpPhi %type %a %first %b %second %c %third
// + %phi = OpPhi %type %c %third %a %first %b %second       for the permutation 2, 0, 1

#include <cstdint>

#include "core/plugin.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationPermutePhiOperands;

Verdict Check(const Context& context, const Message& step) {
  const Inst phi = context.module().def(step.result_id());
  const uint32_t parents = phi.word_count() / 2;
  return Verdict()
      .Require(phi.Is(Op::OpPhi), "the instruction is missing, or not a phi")
      .Require(IsPermutation(step.permutation(), parents), "the list does not permute its parents");
}

void Apply(Context& context, const Message& step) {
  const Inst phi = context.module().def(step.result_id());
  NewInst permuted = {Op::OpPhi};
  for (uint32_t pair : step.permutation())
    permuted.AddIds({phi.word(2 * pair), phi.word(2 * pair + 1)});
  context.Edit().SetOperands(phi, permuted.operands);
}

const RegisterTransformation kKind("Reorders a phi's pairs of operands.", Check, Apply);

}  // namespace
}  // namespace morph
