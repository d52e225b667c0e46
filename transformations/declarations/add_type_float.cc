// + %fresh = OpTypeFloat width

#include <cstdint>

#include "core/plugin.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddTypeFloat;

NewInst Declaration(const Message& step) {
  return {Op::OpTypeFloat, 0, step.fresh_id(), {Literal(step.width())}};
}

Verdict Check(const Context& context, const Message& step) {
  const uint32_t width = step.width();
  return Verdict()
      .Require(width == 16 || width == 32 || width == 64, "no float has that width")
      .Require(!context.FindType(Declaration(step)), "the type already exists")
      // A capability for storage alone allows some widths too.
      .Vouch(CanComputeWith(context.module(), Op::OpTypeFloat, width),
             "no capability allows that width");
}

void Apply(Context& context, const Message& step) { context.Edit().AddGlobal(Declaration(step)); }

const RegisterTransformation kKind("Declares a floating-point type.", Check, Apply,
                                   StepRole::kSupporting);

}  // namespace
}  // namespace morph
