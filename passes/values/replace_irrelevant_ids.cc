#include <cstdint>

#include "passes/services.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

void Replace(PassRun& run, Use use) {
  const Context& context = run.context();
  const bool is_dead = context.IsDead(use.point());
  const Inst replacement =
      PickValue(run, use.point(), ValueGroup::OfType(use.value().type()), [&](Inst value) {
        return value != use.value() && (is_dead || context.definedness().IsDefined(value));
      });
  if (!replacement) return;
  proto::TransformationReplaceIrrelevantId step;
  *step.mutable_id_use_descriptor() = Describe(use);
  step.set_replacement_id(replacement.id());
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomeInstructions(run, [&](Inst inst) {
    for (uint32_t i = 0; i < inst.word_count(); ++i) {
      if (run.context().facts().IsIrrelevant(inst.operand(i)) && run.ChanceHolds())
        Replace(run, inst.use(i));
    }
  });
}

const RegisterPass kPass({
    .name = "replace_irrelevant_ids",
    .summary = "Replaces irrelevant operands with other values.",
    .chance = {35, 95},
    .run = Run,
});

}  // namespace
}  // namespace morph
