// - %result = OpIAdd %type %a %b
// + %result = OpIAdd %type %b %a

#include "core/plugin.h"
#include "core/rules/rewrites.h"
#include "proto/arithmetic.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationSwapCommutableOperands;

Verdict Check(const Context& context, const Message& step) {
  const Inst inst = Find(context.module(), step.instruction_descriptor());
  return Verdict()
      .Require(inst, "the described instruction is missing")
      .Require(IsCommutative(inst), "the operation is not commutative")
      .Prove(context.TraitsOf(inst.operand(0).type()).is_data(),
             "it computes with a type that has rules of its own");
}

void Apply(Context& context, const Message& step) {
  const Inst inst = Find(context.module(), step.instruction_descriptor());
  context.Edit().SetOperands(inst, {inst.word(1), inst.word(0)});
}

const RegisterTransformation kKind("Swaps the operands of a commutative operation.", Check, Apply);

}  // namespace
}  // namespace morph
