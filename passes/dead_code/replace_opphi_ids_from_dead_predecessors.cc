#include <cstdint>

#include "passes/matches.h"
#include "passes/services.h"
#include "proto/dead_code.pb.h"

namespace morph {
namespace {

SmallVector<Use> DeadOperands(const Context& context, Inst inst) {
  SmallVector<Use> uses;
  for (uint32_t i = 0; inst.Is(Op::OpPhi) && i < inst.word_count(); i += 2) {
    if (context.IsDead(inst.use(i).point())) uses.push_back(inst.use(i));
  }
  return uses;
}

void Run(PassRun& run) {
  const auto has_some = [&](Inst inst) { return !DeadOperands(run.context(), inst).empty(); };
  AtSomeMatches(run, has_some, [&](Inst phi) {
    const Use use = run.random().Pick(DeadOperands(run.context(), phi));
    const Inst replacement = PickValueOrZero(run, use.point(), phi.type());
    if (replacement == use.value()) return;
    proto::TransformationReplaceOpPhiIdFromDeadPredecessor step;
    step.set_opphi_id(phi.id());
    step.set_pred_label_id(use.point().block().id());
    step.set_replacement_id(replacement.id());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "replace_opphi_ids_from_dead_predecessors",
    .summary = "Changes what phis take from dead blocks.",
    .chance = {20, 70},
    .run = Run,
});

}  // namespace
}  // namespace morph
