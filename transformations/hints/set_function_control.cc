// - %function = OpFunction %result None %type
// + %function = OpFunction %result Inline %type

#include <cstdint>

#include "core/plugin.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationSetFunctionControl;

using Control = spv::FunctionControlMask;

constexpr auto kInlining = static_cast<uint32_t>(Control::Inline | Control::DontInline);
constexpr auto kDontInline = static_cast<uint32_t>(Control::DontInline);
constexpr auto kPromises = static_cast<uint32_t>(Control::Pure | Control::Const);

Verdict Check(const Context& context, const Message& step) {
  const Inst function = context.module().function(step.function_id()).definition();
  const uint32_t added = step.function_control() & ~function.word(at::OpFunction::kFunctionControl);
  return Verdict()
      .Require(function, "the function is missing")
      .Require((step.function_control() & kInlining) != kInlining,
               "it asks both to inline and not to")
      .Vouch((added & ~(kInlining | kPromises)) == 0, "the module may not use that flag")
      .Prove((added & ~kInlining) == 0, "it adds a promise, or a flag of unknown meaning")
      .Prove(!(added & kDontInline) || !context.target().before_hlsl_legalization,
             "the module may be legal only once it is inlined");
}

void Apply(Context& context, const Message& step) {
  const Function function = context.module().function(step.function_id());
  context.Edit().SetOperands(function.definition(),
                             {Literal(step.function_control()), function.type().id()});
}

const RegisterTransformation kKind("Sets a function's hints.", Check, Apply);

}  // namespace
}  // namespace morph
