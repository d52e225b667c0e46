#include <cstdint>

#include "passes/matches.h"
#include "passes/services.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

using Control = spv::LoopControlMask;

// Compilers obey Unroll whatever it costs, so it is kept for a short loop, with no loop or call
// inside, whose first test is against a small bound.
bool IsCheapToUnroll(Inst merge) {
  constexpr int kMostInstructions = 200;
  constexpr uint64_t kMostTrips = 32;
  const Inst end = merge.operand(at::OpLoopMerge::kMergeBlock);
  Inst exit = merge.module().none();
  Inst inst = merge.next();
  for (int i = 0; i < kMostInstructions && inst != end; ++i, inst = inst.next()) {
    if (inst.Is(Op::OpLoopMerge, Op::OpFunctionCall, Op::OpFunctionEnd)) return false;
    if (!exit && inst.Is(Op::OpBranchConditional)) exit = inst;
  }
  const Inst test = exit.operand(at::OpBranchConditional::kCondition);
  const Inst bound = test.operand(at::OpULessThan::kOperand2);
  return inst == end &&
         test.Is(Op::OpULessThan, Op::OpSLessThan, Op::OpULessThanEqual, Op::OpSLessThanEqual) &&
         bound.Is(Op::OpConstant) && bound.ConstantBits() <= kMostTrips;
}

void Adjust(PassRun& run, Inst merge) {
  constexpr Control kPromises = Control::DependencyInfinite | Control::DependencyLength |
                                Control::MinIterations | Control::MaxIterations |
                                Control::IterationMultiple;
  Random& random = run.random();
  const auto before = static_cast<Control>(merge.word(at::OpLoopMerge::kLoopControl));
  Control after = before & kPromises & static_cast<Control>(random.Below(1 << 8));
  proto::TransformationSetLoopControl step;
  if (random.Percent(35)) {
    after = after | Control::DontUnroll;
  } else {
    if (random.Percent(70) && IsCheapToUnroll(merge)) after = after | Control::Unroll;
    const bool has_counts = run.module().version() >= Version(1, 4);
    if (has_counts && random.Coin()) {
      after = after | Control::PeelCount;
      step.set_peel_count(random.Between(1, 3));
    }
    if (has_counts && random.Coin()) {
      after = after | Control::PartialCount;
      step.set_partial_count(random.Between(2, 4));
    }
  }
  if (after == before) return;
  step.set_block_id(merge.block().id());
  step.set_loop_control(static_cast<uint32_t>(after));
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomeMatches(run, Op::OpLoopMerge, [&](Inst merge) { Adjust(run, merge); });
}

const RegisterPass kPass({
    .name = "adjust_loop_controls",
    .summary = "Changes loops' unrolling hints, and drops their promises.",
    .chance = {20, 90},
    .run = Run,
});

}  // namespace
}  // namespace morph
