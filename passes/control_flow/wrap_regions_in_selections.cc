#include <cstdint>

#include "core/rules/code_motion.h"
#include "core/rules/exits.h"
#include "passes/carve.h"
#include "passes/services.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

constexpr uint32_t kMostBlocks = 32;

void Run(PassRun& run) {
  AtSomeBlocks(run, [&](Block entry) {
    if (entry.is_loop_header() || !run.context().flow().IsReachable(entry)) return;
    Block exit = PickExit(run, entry, kMostBlocks);
    if (exit == entry || !entry.terminator().Is(Op::OpBranch)) {
      const Block rest = SplitBefore(run, EndOf(entry));
      if (exit == entry) exit = rest;
    }
    if (exit.MergeDeclaration()) exit = SplitBefore(run, StartOf(exit));
    if (!exit) return;

    proto::TransformationWrapRegionInSelection step;
    step.set_region_entry_block_id(entry.id());
    step.set_region_exit_block_id(exit.id());
    if (AllowsEqualLabels(run.module()) && run.random().Percent(75)) {
      step.set_branch_condition(run.random().Coin());
      Splat(run, BoolType(run), step.branch_condition(), Relevance::kIrrelevant);
    } else {
      const auto is_defined = [&](Inst value) {
        return run.context().definedness().IsDefined(value);
      };
      step.set_selector_id(
          PickValue(run, entry.terminator(), ValueGroup::Integers(), is_defined).id());
      if (step.selector_id() && run.Try(step)) return;
      step.set_selector_id(UintConstant(run, 0).id());
    }
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "wrap_regions_in_selections",
    .summary = "Wraps regions in selections that always enter them.",
    .chance = {5, 25},
    .then = {"add_dead_breaks", "flatten_conditional_branches", "swap_conditional_branch_operands",
             "adjust_selection_controls"},
    .run = Run,
});

}  // namespace
}  // namespace morph
