#include <cstdint>

#include "core/rules/returns.h"
#include "passes/carve.h"
#include "passes/fresh_pairs.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

// The callee stays in the module, so each step adds this many instructions at most.
constexpr uint32_t kLongestCallee = 400;
constexpr uint32_t kMostInstructionsPerRun = 800;

// 0 unless it is short enough and has one return, outside every construct.
uint32_t SizeIfInlinable(const PassRun& run, Function callee) {
  uint32_t size = 0;
  uint32_t returns = 0;
  for (Inst inst : Chain<Inst>(callee.definition(), callee.end())) {
    if (++size > kLongestCallee) return 0;
    if (!IsReturn(inst)) continue;
    if (run.context().flow().NestingOf(inst.block()).depth > 0) return 0;
    ++returns;
  }
  return returns == 1 ? size : 0;
}

void Run(PassRun& run) {
  uint32_t added = 0;
  AtSomeMatches(run, Op::OpFunctionCall, [&](Inst call) {
    if (added >= kMostInstructionsPerRun || !call.Is(Op::OpFunctionCall)) return;
    const Function callee = call.operand(at::OpFunctionCall::kFunction).function();
    const uint32_t size = SizeIfInlinable(run, callee);
    if (size == 0 || (!call.next().Is(Op::OpBranch) && !SplitBefore(run, call.next()))) return;

    proto::TransformationInlineFunction step;
    step.set_function_call_id(call.id());
    step.set_is_faithful(true);
    for (Inst inst : Chain<Inst>(callee.definition().next(), callee.end())) {
      if (inst.id() && inst != callee.entry().label())
        MapToFreshId(run, inst, *step.add_result_id_map());
    }
    if (run.Try(step)) added += size;
  });
}

const RegisterPass kPass({
    .name = "inline_functions",
    .summary = "Replaces calls with copies of their callees.",
    .chance = {10, 60},
    .then = {"merge_blocks", "outline_functions", "permute_function_variables"},
    .run = Run,
});

}  // namespace
}  // namespace morph
