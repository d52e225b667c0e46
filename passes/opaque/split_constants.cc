#include <cstdint>

#include "core/analysis/constant_values.h"
#include "passes/equal_values.h"
#include "passes/formulas.h"
#include "passes/services.h"
#include "passes/uniforms.h"
#include "passes/unknowns.h"
#include "transformations/opaque/split_constant.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  using Step = proto::TransformationSplitConstant;
  const auto is_integer = [](Use use) {
    return use.value().Is(Op::OpConstant) && use.value().type().is_int();
  };
  AtSomeConstantUses(run, is_integer, [&](Use use) {
    const Type type = use.value().type();
    const auto known = PickUniform(run, [&](Type other, uint64_t) { return other == type; });
    Step step;
    step.set_form(static_cast<Step::Form>(run.random().Between(0, Step::Form_MAX)));
    step.set_part_id(
        Splat(run, type, known ? BitsOfWords(known->words, type) : run.random().Below(16)).id());
    if (!TryFormula(run, step, use)) return;
    const Use part = use.value().use(at::OpIAdd::kOperand2);
    if (!LoadFromUniform(run, part)) MakeOpaque(run, part);
  });
}

const RegisterPass kPass({
    .name = "split_constants",
    .summary = "Rebuilds integers from uniforms that differ from them.",
    .chance = {5, 30},
    .run = Run,
});

}  // namespace
}  // namespace morph
