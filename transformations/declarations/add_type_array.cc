// + %fresh = OpTypeArray %element %size

#include "core/plugin.h"
#include "core/rules/composites.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddTypeArray;

Verdict Check(const Context& context, const Message& step) {
  const Inst size = context.module().value(step.size_id());
  const bool is_negative =
      size.type().is_signed() && size.ConstantBits() >> (size.type().width() - 1);
  return CheckComponentType(context, context.module().type(step.element_type_id()))
      .Require(size.IsConstant() && size.type().is_int(), "the size is not an integer constant")
      .Require(!size.IsFixedConstant() || (size.ConstantBits() > 0 && !is_negative),
               "the size is not positive")
      .Vouch(size.IsFixedConstant(), "the size's default is not positive")
      .Prove(size.IsFixedConstant(), "the size may be specialized to 0");
}

void Apply(Context& context, const Message& step) {
  context.Edit().AddGlobal(
      {Op::OpTypeArray, 0, step.fresh_id(), {step.element_type_id(), step.size_id()}});
}

const RegisterTransformation kKind("Declares an array type.", Check, Apply, StepRole::kSupporting);

}  // namespace
}  // namespace morph
