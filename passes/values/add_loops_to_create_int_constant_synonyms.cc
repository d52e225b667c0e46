#include <cstdint>

#include "core/analysis/constant_values.h"
#include "core/rules/rewrites.h"
#include "passes/carve.h"
#include "passes/equal_values.h"
#include "passes/services.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

// Trip counts multiply, and a function may be called from a loop.
uint32_t MostIterations(const ControlFlow& flow, Block block) {
  uint32_t most = block.function().IsEntryPoint() ? 32 : 8;
  for (Inst merge = flow.ConstructOf(block); merge; merge = flow.ConstructOf(merge.block())) {
    if (merge.Is(Op::OpLoopMerge)) most = most > 8 ? 4 : (most + 1) / 2;
  }
  return most;
}

bool CountDownTo(PassRun& run, Use use) {
  const Inst point = InsertionPointFor(use);
  const ControlFlow& flow = run.context().flow();
  if (run.context().IsDead(point) || !flow.IsReachable(point.block())) return false;
  const uint32_t iterations = run.random().Between(1, MostIterations(flow, point.block()));
  const Block block = SplitBefore(run, point);
  if (!block) return false;

  const Inst constant = use.value();
  SmallVector<uint64_t> initial = ScalarBitsOf(constant);
  SmallVector<uint64_t> strides;
  for (uint64_t& bits : initial) {
    strides.push_back(run.random().Coin() ? run.random().Bits() : run.random().Between(1, 16));
    bits += strides.back() * iterations;
  }
  const Type counter = IntType(run, 32, !run.module().Has(spv::Capability::Kernel));
  BoolType(run);
  Splat(run, counter, 0);
  Splat(run, counter, 1);
  proto::TransformationAddLoopToCreateIntConstantSynonym step;
  step.set_constant_id(constant.id());
  step.set_initial_val_id(ConstantWithBits(run, constant.type(), initial).id());
  step.set_step_val_id(ConstantWithBits(run, constant.type(), strides).id());
  step.set_num_iterations_id(Splat(run, counter, iterations).id());
  step.set_block_after_loop_id(block.id());
  step.set_syn_id(run.FreshId());
  step.set_loop_id(run.FreshId());
  step.set_ctr_id(run.FreshId());
  step.set_temp_id(run.FreshId());
  step.set_eventual_syn_id(run.FreshId());
  step.set_incremented_ctr_id(run.FreshId());
  step.set_cond_id(run.FreshId());
  if (run.random().Coin()) step.set_additional_block_id(run.FreshId());
  return run.Try(step) && UseSynonym(run, use, run.module().def(step.syn_id()));
}

void Run(PassRun& run) {
  // Each has its function's control flow analysed again.
  uint32_t remaining = 2;
  const auto matches = [&](Use use) {
    return remaining > 0 && use.value().type().scalar().is_int();
  };
  AtSomeConstantUses(run, matches, [&](Use use) { remaining -= CountDownTo(run, use); });
}

const RegisterPass kPass({
    .name = "add_loops_to_create_int_constant_synonyms",
    .summary = "Computes integer constants with short loops.",
    .chance = {5, 25},
    .then = {"apply_id_synonyms", "add_dead_continues"},
    .run = Run,
});

}  // namespace
}  // namespace morph
