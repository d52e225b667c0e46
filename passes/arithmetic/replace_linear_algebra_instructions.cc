#include <cstddef>

#include "core/rules/linear_algebra.h"
#include "core/rules/rewrites.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "proto/arithmetic.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  // One product of two 4x4 matrices takes over 300.
  constexpr size_t kEnoughInstructions = 200;
  size_t added = 0;
  AtSomeMatches(run, IsLinearAlgebra, [&](Inst inst) {
    if (added >= kEnoughInstructions || !CheckExpansion(run.context(), inst).is_certain()) return;
    proto::TransformationReplaceLinearAlgebraInstruction step;
    *step.mutable_instruction_descriptor() = Describe(inst);
    const size_t count = ExpandLinearAlgebra(inst, {}).size() - 1;
    for (size_t i = 0; i < count; ++i) step.add_fresh_ids(run.FreshId());
    if (run.Try(step)) added += count;
  });
}

const RegisterPass kPass({
    .name = "replace_linear_algebra_instructions",
    .summary = "Spells out vector and matrix operations in scalars.",
    .chance = {25, 70},
    .then = {"swap_commutable_operands"},
    .run = Run,
});

}  // namespace
}  // namespace morph
