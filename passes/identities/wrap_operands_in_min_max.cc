#include "core/rules/equations.h"
#include "passes/formulas.h"
#include "passes/services.h"
#include "passes/sinks.h"
#include "transformations/identities/wrap_operand_in_min_max.h"
#include "transformations/known_values.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  using Step = proto::TransformationWrapOperandInMinMax;
  if (!FindGlslImport(run.module())) return;
  const auto is_defined = [&](Inst value) { return CanBeInEquations(run.context(), value); };
  AtSomePoints(run, [&](Inst point) {
    const Use use = PickSink(run, point, [&](Use use) {
      return use.value().type().scalar().is_int() && is_defined(use.value());
    });
    if (!use) return;
    Step step;
    step.set_other_id(
        PickValue(run, use.point(), ValueGroup::OfType(use.value().type()), is_defined).id());
    step.set_form(static_cast<Step::Form>(run.random().Between(0, Step::Form_MAX)));
    step.set_is_signed(run.random().Coin());
    TryFormula(run, step, use);
  });
}

const RegisterPass kPass({
    .name = "wrap_operands_in_min_max",
    .summary = "Passes integers through minima, maxima and clamps.",
    .chance = {5, 20},
    .then = {"rewrite_integer_operations"},
    .run = Run,
});

}  // namespace
}  // namespace morph
