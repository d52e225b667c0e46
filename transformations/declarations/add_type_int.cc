// + %fresh = OpTypeInt width signedness

#include <cstdint>

#include "core/plugin.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddTypeInt;

NewInst Declaration(const Message& step) {
  return {Op::OpTypeInt, 0, step.fresh_id(), {Literal(step.width()), Literal(step.is_signed())}};
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const uint32_t width = step.width();
  return Verdict()
      .Require(width == 8 || width == 16 || width == 32 || width == 64, "no integer has that width")
      .Require(!context.FindType(Declaration(step)), "the type already exists")
      .Require(!step.is_signed() || !module.Has(spv::Capability::Kernel),
               "a kernel has no signed integers")
      // A capability for storage alone allows some widths too.
      .Vouch(CanComputeWith(module, Op::OpTypeInt, width), "no capability allows that width");
}

void Apply(Context& context, const Message& step) { context.Edit().AddGlobal(Declaration(step)); }

const RegisterTransformation kKind("Declares an integer type.", Check, Apply,
                                   StepRole::kSupporting);

}  // namespace
}  // namespace morph
