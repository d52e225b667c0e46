// - %phi = OpPhi %type ... %value %dead ...
// + %phi = OpPhi %type ... %replacement %dead ...

#include <cstdint>

#include "core/plugin.h"
#include "proto/dead_code.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceOpPhiIdFromDeadPredecessor;

Use FindUse(const Module& module, const Message& step) {
  const Inst phi = module.value(step.opphi_id());
  for (uint32_t i = 0; phi.Is(Op::OpPhi) && i < phi.word_count(); i += 2) {
    if (phi.word(i + 1) == step.pred_label_id()) return phi.use(i);
  }
  return module.none().use(0);
}

Verdict Check(const Context& context, const Message& step) {
  const Use use = FindUse(context.module(), step);
  const Inst replacement = context.module().value(step.replacement_id());
  return Verdict()
      .Require(use, "the phi is missing, or has no such predecessor")
      .And(CheckReplacement(context, use, replacement))
      .Require(replacement.type() == use.user().type(), "the replacement is of another type")
      .Prove(context.IsDead(use.point()), "the predecessor is not known to be dead");
}

void Apply(Context& context, const Message& step) {
  context.Edit().SetOperand(FindUse(context.module(), step), step.replacement_id());
}

const RegisterTransformation kKind("Changes what a phi takes from a dead block.", Check, Apply);

}  // namespace
}  // namespace morph
