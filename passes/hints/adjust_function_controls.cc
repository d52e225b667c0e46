#include <array>
#include <cstdint>

#include "passes/matches.h"
#include "passes/services.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

using Control = spv::FunctionControlMask;

void Adjust(PassRun& run, Function function) {
  constexpr auto kPromises = static_cast<uint32_t>(Control::Pure | Control::Const);
  constexpr auto kInlining = static_cast<uint32_t>(Control::Inline | Control::DontInline);
  const uint32_t before = function.definition().word(at::OpFunction::kFunctionControl);
  uint32_t after = before & ~kInlining;
  if (run.random().Percent(25)) after &= ~kPromises;
  after |= static_cast<uint32_t>(
      run.random().Pick(std::array{Control::MaskNone, Control::Inline, Control::DontInline}));
  if (after == before) return;
  proto::TransformationSetFunctionControl step;
  step.set_function_id(function.id());
  step.set_function_control(after);
  run.Try(step);
}

void Run(PassRun& run) {
  const auto returns = [](Inst inst) { return inst.Is(Op::OpReturn, Op::OpReturnValue); };
  AtSomeMatches(run, returns, [&](Inst inst) { Adjust(run, inst.function()); });
}

const RegisterPass kPass({
    .name = "adjust_function_controls",
    .summary = "Changes functions' inlining hints, and drops their promises.",
    .chance = {10, 50},
    .run = Run,
});

}  // namespace
}  // namespace morph
