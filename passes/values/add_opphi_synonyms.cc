#include <algorithm>
#include <cstdint>

#include "passes/services.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

// Another value of its class that is available there, or else the value itself.
Inst PickEqual(PassRun& run, Inst value, Inst point) {
  constexpr uint32_t kDraws = 4;
  const Context& context = run.context();
  const absl::Span<const Id> equals = context.facts().synonyms().ClassOf(value);
  for (uint32_t i = 0; i < kDraws && !equals.empty(); ++i) {
    const Inst other = run.module().def(run.random().Pick(equals));
    if (other.type() == value.type() && context.IsAvailable(other, point)) return other;
  }
  return value;
}

void AddPhi(PassRun& run, Block block) {
  const Context& context = run.context();
  const Block dominator = context.flow().ImmediateDominator(block);
  if (!dominator || context.facts().IsDead(block)) return;
  const auto pick = [&](size_t least_equals) {
    return PickValue(run, dominator.terminator(), ValueGroup::Any(), [&](Inst value) {
      return context.facts().synonyms().ClassOf(value).size() >= least_equals &&
             IsHandy(run, value.type()) && CanHaveSynonyms(context, value);
    });
  };
  // A phi of different ids is the harder to see through.
  Inst value = pick(2);
  if (!value) value = pick(0);
  if (!value) return;

  SmallVector<Block> predecessors = block.Predecessors();
  std::ranges::sort(predecessors, {}, &Block::id);
  predecessors.erase(std::ranges::unique(predecessors).begin(), predecessors.end());
  proto::TransformationAddOpPhiSynonym step;
  step.set_block_id(block.id());
  for (Block predecessor : predecessors) {
    proto::UInt32Pair& pair = *step.add_pred_to_id();
    pair.set_first(predecessor.id());
    pair.set_second(PickEqual(run, value, predecessor.terminator()).id());
  }
  step.set_fresh_id(run.FreshId());
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomeBlocks(run, [&](Block block) { AddPhi(run, block); });
}

const RegisterPass kPass({
    .name = "add_opphi_synonyms",
    .summary = "Adds phis of equal values.",
    .chance = {5, 50},
    .then = {"apply_id_synonyms", "replace_opphi_ids_from_dead_predecessors"},
    .run = Run,
});

}  // namespace
}  // namespace morph
