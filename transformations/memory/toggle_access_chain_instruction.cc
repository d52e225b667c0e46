// - %chain = OpAccessChain ...
// + %chain = OpInBoundsAccessChain ...
// or the reverse.

#include "core/analysis/pointers.h"
#include "core/plugin.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationToggleAccessChainInstruction;

Verdict Check(const Context& context, const Message& step) {
  const Inst chain = Find(context.module(), step.instruction_descriptor());
  return Verdict()
      .Require(chain.IsAccessChain(), "the described instruction is not an access chain")
      .Prove(
          chain.Is(Op::OpInBoundsAccessChain) || context.IsDead(chain) || IsAlwaysInBounds(chain),
          "the chain may be out of bounds");
}

void Apply(Context& context, const Message& step) {
  const Inst chain = Find(context.module(), step.instruction_descriptor());
  NewInst toggled = chain.Copy();
  toggled.opcode = chain.Is(Op::OpAccessChain) ? Op::OpInBoundsAccessChain : Op::OpAccessChain;
  context.Edit().Replace(chain, toggled);
}

const RegisterTransformation kKind("Adds or drops an access chain's promise to stay in bounds.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
