#include "core/analysis/constant_values.h"
#include "passes/equal_values.h"
#include "passes/services.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

Inst OtherSpelling(PassRun& run, Inst zero) {
  if (zero.Is(Op::OpConstantNull)) return Zero(run, zero.type());
  const NewInst shape = {Op::OpConstantNull, zero.type_id()};
  if (const Inst found = FindConstant(run.context(), shape, Relevance::kRelevant)) return found;
  proto::TransformationAddConstantNull step;
  step.set_type_id(zero.type_id());
  step.set_fresh_id(run.FreshId());
  run.Try(step);
  return run.module().def(step.fresh_id());
}

void Run(PassRun& run) {
  const auto is_zero = [&](Use use) {
    return IsHandy(run, use.value().type()) && IsZeroConstant(use.value());
  };
  AtSomeConstantUses(run, is_zero,
                     [&](Use use) { UseEqualConstant(run, use, OtherSpelling(run, use.value())); });
}

const RegisterPass kPass({
    .name = "interchange_zero_like_constants",
    .summary = "Exchanges zeros and null constants.",
    .chance = {10, 70},
    .run = Run,
});

}  // namespace
}  // namespace morph
