#include <cstdint>

#include "core/analysis/lanes.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

// A vector that holds the operand in one lane, and irrelevant zeros in the others.
Id Wrap(PassRun& run, Use operand, uint32_t lane, uint32_t count) {
  const Type scalar = operand.value().type();
  const Id filler = Zero(run, scalar, Relevance::kIrrelevant).id();
  proto::TransformationCompositeConstruct step;
  step.set_composite_type_id(VectorType(run, scalar, count).id());
  for (uint32_t i = 0; i < count; ++i)
    step.add_component(i == lane ? operand.value().id() : filler);
  *step.mutable_instruction_to_insert_before() = Describe(operand.user());
  step.set_fresh_id(run.FreshId());
  run.Try(step);
  return step.fresh_id();
}

void Widen(PassRun& run, Inst inst) {
  const Use first = inst.use(at::OpIAdd::kOperand1);
  const Use second = inst.use(at::OpIAdd::kOperand2);
  for (Inst value : {inst, first.value(), second.value()}) {
    if (!CanHaveSynonyms(run.context(), value)) return;
  }
  const uint32_t count = run.random().Between(2, 4);
  const uint32_t lane = run.random().Below(count);
  VectorType(run, inst.type(), count);
  proto::TransformationWrapVectorSynonym step;
  step.set_instruction_id(inst.id());
  step.set_vector_operand1(Wrap(run, first, lane, count));
  step.set_vector_operand2(Wrap(run, second, lane, count));
  step.set_scalar_position(lane);
  step.set_fresh_id(run.FreshId());
  if (!run.Try(step)) return;

  // Only a whole value can take the place of an operand.
  proto::TransformationCompositeExtract extract;
  extract.set_composite_id(step.fresh_id());
  extract.add_index(lane);
  *extract.mutable_instruction_to_insert_before() = Describe(inst);
  extract.set_fresh_id(run.FreshId());
  run.Try(extract);
}

void Run(PassRun& run) {
  const auto suits = [](Inst inst) { return CanBeDoneInALane(inst) && !inst.type().is_float(); };
  AtSomeMatches(run, suits, [&](Inst inst) { Widen(run, inst); });
}

const RegisterPass kPass({
    .name = "wrap_vector_synonym",
    .summary = "Makes synonyms by doing scalar operations in vectors.",
    .chance = {10, 50},
    .then = {"apply_id_synonyms", "replace_irrelevant_ids"},
    .run = Run,
});

}  // namespace
}  // namespace morph
