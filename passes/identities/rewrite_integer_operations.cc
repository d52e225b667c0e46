#include <array>

#include "core/ir/decorations.h"
#include "core/rules/code_motion.h"
#include "passes/formulas.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "transformations/identities/apply_de_morgan.h"
#include "transformations/identities/expand_min_max.h"
#include "transformations/identities/expand_to_mixed_arithmetic.h"
#include "transformations/identities/reduce_strength.h"
#include "transformations/identities/rewrite_integer_comparison.h"

namespace morph {
namespace {

template <typename Step>
bool Rewrite(PassRun& run, Inst inst) {
  Step step;
  step.set_result_id(inst.id());
  if constexpr (requires { step.second_form(); }) step.set_second_form(run.random().Coin());
  return TryFormula(run, step, inst);
}

void Run(PassRun& run) {
  const auto may_suit = [&](Inst inst) {
    const Type scalar = inst.type().scalar();
    return (scalar.is_int() || scalar.is_bool()) && IsPureValue(inst) &&
           ClassOf(inst.opcode()) != OpcodeClass::kComposite && !IsDecorated(inst);
  };
  AtSomeMatches(run, may_suit, [&](Inst inst) {
    std::array rewrites = {Rewrite<proto::TransformationApplyDeMorgan>,
                           Rewrite<proto::TransformationExpandToMixedArithmetic>,
                           Rewrite<proto::TransformationReduceStrength>,
                           Rewrite<proto::TransformationExpandMinMax>,
                           Rewrite<proto::TransformationRewriteIntegerComparison>};
    run.random().Shuffle(rewrites);
    for (const auto rewrite : rewrites) {
      if (rewrite(run, inst)) break;
    }
  });
}

const RegisterPass kPass({
    .name = "rewrite_integer_operations",
    .summary = "Spells integer and boolean operations in other ways.",
    .chance = {30, 90},
    .then = {"swap_commutable_operands"},
    .run = Run,
});

}  // namespace
}  // namespace morph
