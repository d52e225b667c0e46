// - OpBranchConditional %condition %then %else [weights]
// + OpBranchConditional %condition %then %else first second

#include <cstdint>
#include <limits>

#include "core/plugin.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAdjustBranchWeights;

Verdict Check(const Context& context, const Message& step) {
  const Inst branch = Find(context.module(), step.instruction_descriptor());
  const uint64_t sum = uint64_t{step.branch_weights().first()} + step.branch_weights().second();
  return Verdict()
      .Require(branch.Is(Op::OpBranchConditional),
               "the described instruction is not an OpBranchConditional")
      .Require(sum != 0, "both weights are zero")
      .Require(sum <= std::numeric_limits<uint32_t>::max(), "the sum of the weights overflows");
}

void Apply(Context& context, const Message& step) {
  const Inst branch = Find(context.module(), step.instruction_descriptor());
  NewInst weighted = branch.Copy();
  weighted.operands.resize(at::OpBranchConditional::kBranchWeights, 0);
  weighted.AddLiterals({step.branch_weights().first(), step.branch_weights().second()});
  context.Edit().SetOperands(branch, weighted.operands);
}

const RegisterTransformation kKind("Sets the weights of a conditional branch.", Check, Apply);

}  // namespace
}  // namespace morph
