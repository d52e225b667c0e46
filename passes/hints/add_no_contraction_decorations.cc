#include "passes/matches.h"
#include "passes/services.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  const auto is_arithmetic = [](Inst inst) {
    return ClassOf(inst.opcode()) == OpcodeClass::kArithmetic;
  };
  AtSomeMatches(run, is_arithmetic, [&](Inst inst) {
    // A decorated value has no synonyms, and on integers the decoration means little.
    if (inst.type().scalar().is_int() && run.random().Percent(75)) return;
    proto::TransformationAddNoContractionDecoration step;
    step.set_result_id(inst.id());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "add_no_contraction_decorations",
    .summary = "Forbids fusing some arithmetic.",
    .chance = {5, 50},
    .run = Run,
});

}  // namespace
}  // namespace morph
