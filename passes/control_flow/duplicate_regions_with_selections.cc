#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/analysis/placement.h"
#include "core/analysis/regions.h"
#include "core/rules/code_motion.h"
#include "passes/carve.h"
#include "passes/services.h"
#include "passes/unknowns.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

constexpr uint32_t kMostBlocks = 12;
constexpr size_t kMostInstructions = 80;

// Ends a long block early.
void Shorten(PassRun& run, Block block) {
  Inst last = StartOf(block);
  for (uint32_t count = run.random().Between(4, 24); count > 0 && last != EndOf(block); --count) {
    last = last.next();
  }
  if (last != block.terminator()) SplitBefore(run, last);
}

void Duplicate(PassRun& run, const Region& region) {
  const std::vector<Inst> instructions = region.Instructions();
  // Copies of calls multiply once they are inlined.
  const bool calls =
      std::ranges::any_of(instructions, [](Inst inst) { return inst.Is(Op::OpFunctionCall); });
  if (instructions.size() > kMostInstructions || (calls && run.random().Percent(70))) return;

  proto::TransformationDuplicateRegionWithSelection step;
  step.set_entry_block_id(region.entry().id());
  step.set_exit_block_id(region.exit().id());
  step.set_new_entry_fresh_id(run.FreshId());
  step.set_merge_label_fresh_id(run.FreshId());
  step.set_keep_decorations(true);
  const auto map = [&](proto::UInt32Pair* pair, Id id) {
    pair->set_first(id);
    pair->set_second(run.FreshId());
  };
  for (Block block : region.blocks()) map(step.add_original_label_to_duplicate_label(), block.id());
  for (Inst inst : instructions) {
    if (inst.id()) map(step.add_original_id_to_duplicate_id(), inst.id());
    if (run.context().TraitsOf(inst.type()).is_data())
      map(step.add_original_id_to_phi_id(), inst.id());
  }

  const auto fits = [&](Inst value) {
    return run.context().definedness().IsDefined(value) &&
           CheckStaysConverged(run.context(), region, value).is_certain();
  };
  const SmallVector<Block> predecessors = DistinctPredecessors(region.entry());
  const bool diverges = predecessors.size() == 1 && run.random().Coin() &&
                        std::ranges::none_of(region.blocks(), HasConvergentInstruction);
  const Inst condition =
      diverges ? PickDivergentCondition(run, EndOf(predecessors.front()))
               : PickValue(run, region.entry().label(), ValueGroup::OfType(BoolType(run)), fits);
  step.set_condition_id((condition ? condition : BoolConstant(run, run.random().Coin())).id());
  if (run.Try(step) && step.condition_id() != condition.id())
    MakeBranchOpaque(run, run.module().block(step.new_entry_fresh_id()));
}

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) {
    Block entry = point.block();
    if (entry.is_loop_header() || !run.context().flow().IsReachable(entry)) return;
    if (DistinctPredecessors(entry).size() != 1 || run.random().Percent(30))
      entry = SplitBefore(run, point);
    if (!entry) return;
    const Block exit = PickExit(run, entry, kMostBlocks);
    Shorten(run, exit);
    if (exit.merge()) SplitBefore(run, exit.merge());
    if (const Region region(run.context().flow(), entry, exit); region && !exit.merge())
      Duplicate(run, region);
  });
}

const RegisterPass kPass({
    .name = "duplicate_regions_with_selections",
    .summary = "Chooses between regions and copies of them.",
    .chance = {3, 15},
    .then = {"flatten_conditional_branches", "propagate_instructions_up", "permute_phi_operands",
             "apply_id_synonyms", "adjust_selection_controls"},
    .run = Run,
});

}  // namespace
}  // namespace morph
