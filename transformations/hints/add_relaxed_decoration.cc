// For a value in a dead block:
// + OpDecorate %result RelaxedPrecision

#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddRelaxedDecoration;

bool HasPrecision(Type type) {
  if (type.Is(Op::OpTypeMatrix)) type = type.component(0);
  return type.scalar().is_number() && type.scalar().width() == 32;
}

Verdict Check(const Context& context, const Message& step) {
  const Inst inst = context.module().value(step.result_id());
  return Verdict()
      .Require(inst.block(), "the id is not that of a value in a block")
      .Require(context.module().Has(spv::Capability::Shader), "a kernel has no RelaxedPrecision")
      .Vouch(!HasDecoration(inst, spv::Decoration::RelaxedPrecision), "it is decorated so already")
      .Prove(context.IsDead(inst), "the block is not known to be dead")
      .Prove(HasPrecision(inst.type()), "the value is not made of 32-bit numbers");
}

void Apply(Context& context, const Message& step) {
  context.Edit().AddDecoration(
      {Op::OpDecorate, 0, 0, {step.result_id(), Literal(spv::Decoration::RelaxedPrecision)}});
}

const RegisterTransformation kKind("Lowers the precision of a value in a dead block.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
