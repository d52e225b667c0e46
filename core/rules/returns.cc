#include "core/rules/returns.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "core/analysis/call_graph.h"
#include "core/analysis/control_flow.h"
#include "core/ir/module.h"

namespace morph {

std::vector<Block> ReturningBlocks(const ControlFlow& flow, Function function) {
  std::vector<Block> blocks;
  for (Block block : function.blocks()) {
    if (IsReturn(block.terminator()) && flow.IsReachable(block)) blocks.push_back(block);
  }
  return blocks;
}

Block LoopExitOf(const ControlFlow& flow, Block block) {
  Inst merge = flow.ConstructOf(block);
  while (merge.Is(Op::OpSelectionMerge)) merge = flow.ConstructOf(merge.block());
  return merge.operand(at::OpLoopMerge::kMergeBlock).block();
}

std::vector<Block> LoopExitsAround(const ControlFlow& flow, absl::Span<const Block> blocks) {
  std::vector<Block> exits;
  absl::flat_hash_set<uint32_t> seen;
  for (Block block : blocks) {
    for (Block exit = LoopExitOf(flow, block); exit && seen.insert(exit.index()).second;
         exit = LoopExitOf(flow, exit)) {
      exits.push_back(exit);
    }
  }
  std::ranges::stable_sort(exits, std::greater(),
                           [&](Block exit) { return flow.NestingOf(exit).depth; });
  return exits;
}

bool IsInAContinueConstruct(const ControlFlow& flow, Block block) {
  for (; block; block = flow.ConstructOf(block).block()) {
    if (flow.NestingOf(block).in_continue) return true;
  }
  return false;
}

bool IsEarlyTerminator(Op opcode) {
  return opcode == Op::OpKill || opcode == Op::OpUnreachable || opcode == Op::OpTerminateInvocation;
}

Function FindTerminatorWrapper(const Module& module, Op opcode) {
  Function first = module.function(0);
  for (Function function : module.Functions()) {
    const Inst label = function.definition().next();
    if (function.definition().type().is_void() && label.Is(Op::OpLabel) &&
        label.next().Is(opcode) && label.next().next() == function.end() && IsInternal(function) &&
        (!first || function.definition().IsBefore(first.definition()))) {
      first = function;
    }
  }
  return first;
}

}  // namespace morph
