#include <algorithm>
#include <cstddef>
#include <vector>

#include "absl/types/span.h"
#include "passes/fresh_pairs.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "proto/loops.pb.h"
#include "transformations/loops/loop_parts.h"

namespace morph {
namespace {

void CloseValues(PassRun& run, const Loop& loop, absl::Span<const Inst> instructions) {
  for (Inst inst : instructions) {
    bool escapes = false;
    for (Use use : inst.uses()) escapes |= inst.IsValue() && loop.IsEscaping(use);
    if (!escapes) continue;
    proto::TransformationCloseLoopValue step;
    step.set_header_id(loop.header.id());
    step.set_value_id(inst.id());
    step.set_fresh_id(run.FreshId());
    run.Try(step);
  }
}

template <typename Step>
Step CopyOf(PassRun& run, const Loop& loop, absl::Span<const Inst> instructions) {
  Step step;
  step.set_header_id(loop.header.id());
  for (Inst inst : instructions) {
    if (inst.id()) MapToFreshId(run, inst, *step.add_copy_id());
  }
  return step;
}

void Run(PassRun& run) {
  constexpr size_t kMostInstructions = 100;
  AtSomeMatches(run, Op::OpLoopMerge, [&](Inst merge) {
    const Loop loop(run.context(), merge.block());
    const std::vector<Inst> instructions = loop.Instructions();
    // Copies of calls multiply once they are inlined.
    const bool calls = std::ranges::count(instructions, Op::OpFunctionCall, &Inst::opcode) > 0;
    if (!loop || instructions.size() > kMostInstructions || (calls && run.random().Percent(80)))
      return;
    CloseValues(run, loop, instructions);
    if (run.random().Coin()) {
      run.Try(CopyOf<proto::TransformationUnrollLoop>(run, loop, instructions));
      return;
    }
    auto step = CopyOf<proto::TransformationPeelLoop>(run, loop, instructions);
    for (Inst phi : loop.merge.Phis()) MapToFreshId(run, phi, *step.add_copy_id());
    step.set_outer_header_fresh_id(run.FreshId());
    step.set_outer_continue_fresh_id(run.FreshId());
    step.set_outer_merge_fresh_id(run.FreshId());
    BoolConstant(run, false);
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "peel_and_unroll_loops",
    .summary = "Peels loops, and unrolls them by two.",
    .chance = {10, 40},
    .then = {"merge_blocks", "adjust_loop_controls"},
    .run = Run,
});

}  // namespace
}  // namespace morph
