#include <cstdint>

#include "passes/services.h"
#include "proto/dead_code.pb.h"

namespace morph {
namespace {

bool TryExit(PassRun& run, Block block, Op opcode) {
  proto::TransformationReplaceBranchFromDeadBlockWithExit step;
  step.set_block_id(block.id());
  step.set_opcode(static_cast<uint32_t>(opcode));
  if (opcode == Op::OpReturnValue) {
    const Type result = block.function().definition().type();
    step.set_return_value_id(PickValueOrZero(run, block.terminator(), result).id());
  }
  return run.Try(step);
}

void Run(PassRun& run) {
  // Each has its function's control flow analysed again.
  uint32_t remaining = 4;
  AtSomeBlocks(run, [&](Block block) {
    if (remaining == 0 || !run.context().facts().IsDead(block) ||
        !block.terminator().Is(Op::OpBranch) ||
        block.Successors().front().Predecessors().size() < 2) {
      return;
    }
    --remaining;
    const bool may_terminate = run.module().version() >= Version(1, 6) && run.random().Coin();
    const Op kill = may_terminate ? Op::OpTerminateInvocation : Op::OpKill;
    if (run.random().Percent(30) && TryExit(run, block, kill)) return;
    const bool is_void = block.function().definition().type().is_void();
    const Op leave = is_void ? Op::OpReturn : Op::OpReturnValue;
    TryExit(run, block, run.random().Percent(60) ? leave : Op::OpUnreachable);
  });
}

const RegisterPass kPass({
    .name = "replace_branches_from_dead_blocks_with_exits",
    .summary = "Makes dead blocks return, discard or be unreachable.",
    .chance = {10, 65},
    .then = {"merge_function_returns"},
    .run = Run,
});

}  // namespace
}  // namespace morph
