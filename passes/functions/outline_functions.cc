#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/analysis/placement.h"
#include "core/analysis/region_values.h"
#include "core/analysis/regions.h"
#include "passes/carve.h"
#include "passes/fresh_pairs.h"
#include "passes/services.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

constexpr uint32_t kMostBlocks = 24;
constexpr size_t kMostInputs = 32;
constexpr size_t kMostOutputs = 16;
// The longest stretch of the exit that is taken.
constexpr uint32_t kLongestExit = 40;

// A pointer cannot be returned, nor an access chain passed, so a cut must not separate one from its
// uses. This is the first place from `point` on, and not far from it, that follows a store or a
// call: as a rule, the end of a statement.
Inst NextCut(Inst point) {
  Inst cut = point;
  for (uint32_t i = 0; i < kLongestExit / 2; ++i, cut = cut.next()) {
    if (cut.IsMerge() || IsTerminator(cut.opcode()) ||
        cut.previous().Is(Op::OpStore, Op::OpFunctionCall)) {
      return cut;
    }
  }
  return point;
}

void Shorten(PassRun& run, Block exit) {
  Inst last = exit.label().next();
  for (uint32_t count = run.random().Between(2, kLongestExit);
       last != exit.terminator() && (count > 0 || !CanInsertBefore(last)); count -= count > 0) {
    last = last.next();
  }
  last = NextCut(last);
  if (!last.IsMerge() && last != exit.terminator()) SplitBefore(run, last);
}

void Outline(PassRun& run, const Region& region) {
  const std::vector<Inst> inputs = InputsOf(region);
  const std::vector<Inst> outputs = OutputsOf(region);
  if (inputs.size() > kMostInputs || outputs.size() > kMostOutputs) return;
  proto::TransformationOutlineFunction step;
  step.set_entry_block(region.entry().id());
  step.set_exit_block(region.exit().id());
  step.set_keep_decorations(true);
  step.set_new_function_struct_return_type_id(run.FreshId());
  step.set_new_function_type_id(run.FreshId());
  step.set_new_function_id(run.FreshId());
  step.set_new_function_region_entry_block(run.FreshId());
  step.set_new_caller_result_id(run.FreshId());
  step.set_new_callee_result_id(run.FreshId());
  for (Inst input : inputs) MapToFreshId(run, input, *step.add_input_id_to_fresh_id());
  for (Inst output : outputs) MapToFreshId(run, output, *step.add_output_id_to_fresh_id());
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) {
    Block entry = point.block();
    if (entry.is_loop_header() || !run.context().flow().IsReachable(entry)) return;
    if (entry == entry.function().entry() || !entry.Phis().empty() || run.random().Percent(30)) {
      entry = SplitBefore(run, NextCut(point));
    }
    if (!entry) return;
    Block exit = PickExit(run, entry, kMostBlocks);
    // No region ends at a loop's header, so PickExit stops short of a loop.
    if (const Block header = NextInSequence(exit); header.is_loop_header()) {
      const Region longer(run.context().flow(), entry, NextInSequence(header), kMostBlocks);
      if (longer.RespectsConstructs()) exit = longer.exit();
    }
    if (exit.is_loop_header()) return;
    Shorten(run, exit);
    const Region region(run.context().flow(), entry, exit, kMostBlocks);
    if (region) Outline(run, region);
  });
}

const RegisterPass kPass({
    .name = "outline_functions",
    .summary = "Moves regions to new functions.",
    .chance = {4, 20},
    .then = {"add_parameters", "add_function_calls", "replace_params_with_struct",
             "replace_parameter_with_global", "inline_functions", "adjust_function_controls"},
    .run = Run,
});

}  // namespace
}  // namespace morph
