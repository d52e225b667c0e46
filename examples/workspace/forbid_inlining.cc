#include <cstdint>

#include "passes/services.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  constexpr auto kDontInline = static_cast<uint32_t>(spv::FunctionControlMask::DontInline);
  AtSomeFunctions(run, [&](Function function) {
    const uint32_t control = function.definition().word(at::OpFunction::kFunctionControl);
    if (control == kDontInline || !run.ChanceHolds()) return;
    proto::TransformationSetFunctionControl step;
    step.set_function_id(function.id());
    step.set_function_control(kDontInline);
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "forbid_inlining",
    .summary = "Asks that some functions be called, and not inlined.",
    .chance = {20, 90},
    .run = Run,
});

}  // namespace
}  // namespace morph
