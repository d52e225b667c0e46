#include "passes/matches.h"
#include "passes/services.h"
#include "proto/control_flow.pb.h"
#include "proto/switches.pb.h"
#include "transformations/switches/switch_parts.h"

namespace morph {
namespace {

void FoldChain(PassRun& run, Block header) {
  proto::TransformationFoldBranchIntoSwitch fold;
  fold.set_header_id(header.id());
  while (run.Try(fold)) {
    // The default is now empty, and the next test follows it.
    proto::TransformationMergeBlocks merge;
    merge.set_block_id(Switch(header).default_target.Successors().front().id());
    run.Try(merge);
  }
}

void Run(PassRun& run) {
  AtSomeMatches(run, Op::OpSwitch, [&](Inst inst) { FoldChain(run, inst.block()); });
  const auto is_if = [](Inst inst) {
    return inst.Is(Op::OpSelectionMerge) && inst.next().Is(Op::OpBranchConditional);
  };
  AtSomeMatches(run, is_if, [&](Inst merge) {
    proto::TransformationReplaceBranchWithSwitch step;
    step.set_header_id(merge.block().id());
    if (run.Try(step)) return FoldChain(run, merge.block());
    UintConstant(run, 0);
    UintConstant(run, 1);
    step.set_selector_fresh_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "replace_branches_with_switches",
    .summary = "Turns ifs, and chains of them, into switches.",
    .chance = {10, 50},
    .then = {"add_dead_switch_cases", "permute_switch_cases", "add_dead_breaks"},
    .run = Run,
});

}  // namespace
}  // namespace morph
