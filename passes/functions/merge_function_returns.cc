#include <cstdint>
#include <vector>

#include "core/rules/returns.h"
#include "passes/carve.h"
#include "passes/services.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

constexpr int kMostPerRun = 4;
constexpr int kMostWrappedPerFunction = 4;
// Finding the returns means visiting every block.
constexpr uint32_t kMostBlocks = 2000;

Id Placeholder(PassRun& run, Type type) {
  return IsHandy(run, type) ? Zero(run, type, Relevance::kIrrelevant).id() : 0;
}

// The terminator becomes a call and one more return to merge.
bool Wrap(PassRun& run, Inst terminator) {
  if (!FindTerminatorWrapper(run.module(), terminator.opcode())) {
    FunctionType(run, run.context().FindType({Op::OpTypeVoid}), {});
    proto::TransformationAddEarlyTerminatorWrapper wrapper;
    wrapper.set_opcode(static_cast<uint32_t>(terminator.opcode()));
    wrapper.set_function_fresh_id(run.FreshId());
    wrapper.set_label_fresh_id(run.FreshId());
    run.Try(wrapper);
  }
  proto::TransformationWrapEarlyTerminatorInFunction step;
  *step.mutable_early_terminator_instruction() = Describe(terminator);
  step.set_returned_value_id(Placeholder(run, terminator.function().definition().type()));
  step.set_fresh_id(run.FreshId());
  return run.Try(step);
}

void WrapEarlyTerminators(PassRun& run, Function function) {
  // It may be a wrapper itself.
  if (IsEarlyTerminator(function.entry().label().next().opcode())) return;
  int remaining = kMostWrappedPerFunction;
  for (Block block : function.blocks()) {
    if (remaining > 0 && IsEarlyTerminator(block.terminator().opcode()) &&
        run.random().Percent(70) && Wrap(run, block.terminator())) {
      --remaining;
    }
  }
}

// Leaves a loop's merge block with only its phis and an OpBranch.
void Isolate(PassRun& run, Block exit) {
  Inst first = exit.label().next();
  while (first.Is(Op::OpPhi) || first.IsDebugInfo()) first = first.next();
  if (!first.Is(Op::OpBranch)) SplitBefore(run, first);
}

bool MergeReturns(PassRun& run, Function function) {
  const ControlFlow& flow = run.context().flow();
  const std::vector<Block> returning = ReturningBlocks(flow, function);
  const bool has_early_return =
      returning.size() > 1 || (!returning.empty() && flow.NestingOf(returning.front()).depth > 0);
  // Even a lone final return gains a loop around its function, which later steps may break from.
  if (returning.empty() || (!has_early_return && !run.random().Percent(15))) return false;
  const std::vector<Block> exits = LoopExitsAround(flow, returning);
  const Block entry = function.entry();
  if (!entry.terminator().Is(Op::OpBranch)) {
    SplitBefore(run, entry.merge() ? entry.merge() : entry.terminator());
  }

  proto::TransformationMergeFunctionReturns step;
  for (Block exit : exits) {
    Isolate(run, exit);
    proto::ReturnMergingInfo& info = *step.add_return_merging_info();
    info.set_merge_block_id(exit.id());
    info.set_is_returning_id(run.FreshId());
    info.set_maybe_return_val_id(run.FreshId());
    for (Inst phi : exit.Phis()) {
      proto::UInt32Pair& pair = *info.add_opphi_to_suitable_id();
      pair.set_first(phi.id());
      pair.set_second(Placeholder(run, phi.type()));
    }
  }
  if (!exits.empty()) {
    BoolConstant(run, true);
    BoolConstant(run, false);
    step.set_any_returnable_val_id(Placeholder(run, function.definition().type()));
  }
  step.set_function_id(function.id());
  step.set_outer_header_id(run.FreshId());
  step.set_unreachable_continue_id(run.FreshId());
  step.set_outer_return_id(run.FreshId());
  step.set_return_val_id(run.FreshId());
  return run.Try(step);
}

void Run(PassRun& run) {
  int remaining = kMostPerRun;
  AtSomeFunctions(run, [&](Function function) {
    if (remaining == 0 || function.block_bound() > kMostBlocks || !run.ChanceHolds()) return;
    WrapEarlyTerminators(run, function);
    if (MergeReturns(run, function)) --remaining;
  });
}

const RegisterPass kPass({
    .name = "merge_function_returns",
    .summary = "Gives functions one return, and hides early terminators in calls.",
    .chance = {20, 90},
    .then = {"inline_functions", "add_dead_breaks", "replace_irrelevant_ids"},
    .run = Run,
});

}  // namespace
}  // namespace morph
