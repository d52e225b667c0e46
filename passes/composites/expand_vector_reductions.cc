#include <cstdint>

#include "passes/matches.h"
#include "passes/services.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

constexpr size_t kEnoughSynonyms = 4;

void Run(PassRun& run) {
  const auto is_reduction = [](Inst inst) { return inst.Is(Op::OpAny, Op::OpAll); };
  AtSomeMatches(run, is_reduction, [&](Inst reduction) {
    const Inst vector = reduction.operand(at::OpAny::kVector);
    if (!CanHaveSynonyms(run.context(), vector) || !CanHaveSynonyms(run.context(), reduction) ||
        run.context().facts().synonyms().ClassOf(reduction).size() >= kEnoughSynonyms) {
      return;
    }
    proto::TransformationExpandVectorReduction step;
    step.set_instruction_result_id(reduction.id());
    for (uint32_t i = 1; i < 2 * vector.type().component_count(); ++i) {
      step.add_fresh_ids(run.FreshId());
    }
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "expand_vector_reductions",
    .summary = "Makes synonyms of OpAny and OpAll, a component at a time.",
    .chance = {20, 90},
    .then = {"apply_id_synonyms", "make_vector_operations_dynamic"},
    .run = Run,
});

}  // namespace
}  // namespace morph
