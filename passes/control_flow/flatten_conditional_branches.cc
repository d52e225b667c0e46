#include <algorithm>
#include <cstddef>
#include <iterator>
#include <vector>

#include "core/analysis/diamonds.h"
#include "core/analysis/effects.h"
#include "core/rules/code_motion.h"
#include "passes/services.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationFlattenConditionalBranch;

// Each costs three blocks, and can be flattened again.
constexpr size_t kMostWrappers = 10;

bool NeedsAWrapper(Inst inst) {
  return !inst.IsDebugInfo() &&
         !(IsNominallyPure(inst.opcode()) && EffectsOf(inst).is_speculatable());
}

void AddWrapper(PassRun& run, Message& step, Inst inst) {
  proto::SideEffectWrapperInfo& wrapper = *step.add_side_effect_wrapper_info();
  *wrapper.mutable_instruction() = Describe(inst);
  wrapper.set_merge_block_id(run.FreshId());
  wrapper.set_execute_block_id(run.FreshId());
  if (!inst.IsValue()) return;
  wrapper.set_actual_result_id(run.FreshId());
  wrapper.set_alternative_block_id(run.FreshId());
  wrapper.set_placeholder_result_id(run.FreshId());
  const auto fits = [&](Inst value) {
    return run.context().definedness().IsDefined(value) && CheckNewUse(value).is_certain();
  };
  const Inst value = run.random().Coin()
                         ? PickValue(run, inst, ValueGroup::OfType(inst.type()), fits)
                         : run.module().none();
  wrapper.set_value_to_copy_id(
      (value ? value : Zero(run, inst.type(), Relevance::kIrrelevant)).id());
}

void AddSelector(PassRun& run, Message& step, Type type) {
  if (!type.is_vector() || (run.module().version() >= Version(1, 4) && run.random().Coin())) return;
  VectorType(run, BoolType(run), type.component_count());
  if (type.component_count() == 2) step.set_fresh_id_for_bvec2_selector(run.FreshId());
  if (type.component_count() == 3) step.set_fresh_id_for_bvec3_selector(run.FreshId());
  if (type.component_count() == 4) step.set_fresh_id_for_bvec4_selector(run.FreshId());
}

void Run(PassRun& run) {
  AtSomeBlocks(run, [&](Block block) {
    const Diamond diamond(block);
    if (!diamond.leads_straight_to_merge) return;
    std::vector<Inst> wrapped;
    for (bool side : {true, false}) {
      if (run.context().facts().IsDead(diamond.EndOf(side)) != run.context().facts().IsDead(block))
        return;
      std::ranges::copy_if(diamond.InstructionsOf(side), std::back_inserter(wrapped),
                           NeedsAWrapper);
    }
    const auto can_wrap = [&](Inst inst) { return !inst.IsValue() || IsHandy(run, inst.type()); };
    if (wrapped.size() > kMostWrappers || !std::ranges::all_of(wrapped, can_wrap)) return;
    // Flattening a wrapper only gives another.
    if (wrapped.size() == 1 && diamond.if_true.size() <= 1 && run.random().Percent(75)) return;

    Message step;
    step.set_header_block_id(block.id());
    step.set_true_branch_first(run.random().Coin());
    step.set_keep_decorations(true);
    for (Inst inst : wrapped) AddWrapper(run, step, inst);
    for (Inst phi : diamond.join.Phis()) AddSelector(run, step, phi.type());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "flatten_conditional_branches",
    .summary = "Runs both arms of selections, and selects their results.",
    .chance = {20, 80},
    .then = {"merge_blocks", "replace_irrelevant_ids",
             "replace_opselects_with_conditional_branches"},
    .run = Run,
});

}  // namespace
}  // namespace morph
