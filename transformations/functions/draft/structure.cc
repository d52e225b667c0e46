#include "transformations/functions/draft/structure.h"

#include <algorithm>
#include <cstdint>

#include "core/analysis/control_flow.h"
#include "core/ir/module.h"
#include "core/rules/returns.h"

namespace morph {
namespace {

// Well within the universal limit, and it keeps the walks up the constructs short.
constexpr uint32_t kDeepest = 64;

enum class Edge { kOnward, kExit, kIllegal };

bool Precedes(Block a, Block b) { return a.label().IsBefore(b.label()); }
// The first block, at or after the header, that branches to it. Null if there is none.
Block BackEdgeBlock(Block header) {
  Block first(header.module(), 0);
  for (Block from : header.Predecessors()) {
    if (!Precedes(from, header) && (!first || Precedes(from, first))) first = from;
  }
  return first;
}

Block MergeBlockOf(Inst merge) { return merge.operand(at::OpLoopMerge::kMergeBlock).block(); }
Block ContinueTargetOf(Inst merge) {
  return merge.operand(at::OpLoopMerge::kContinueTarget).block();
}

// Where the block's successors lie, unless they leave.
Nesting NestingAfter(const ControlFlow& flow, Block block) {
  const Nesting outer = flow.NestingOf(block);
  if (!block.merge()) return outer;
  const bool in_continue =
      block.is_loop_header() ? ContinueTargetOf(block.merge()) == block : outer.in_continue;
  return {true, in_continue, outer.depth + 1, block.merge().index()};
}

Edge Classify(const ControlFlow& flow, Block from, Block to) {
  const Nesting inner = NestingAfter(flow, from);
  const Inst construct(from.module(), inner.construct);
  Inst loop = construct;
  Inst innermost_switch = from.module().none();
  for (; loop.Is(Op::OpSelectionMerge); loop = flow.ConstructOf(loop.block())) {
    if (!innermost_switch && loop.next().Is(Op::OpSwitch)) innermost_switch = loop;
  }
  const auto exit_if = [](bool is_legal) { return is_legal ? Edge::kExit : Edge::kIllegal; };
  if (!Precedes(from, to)) {
    return exit_if(to.is_loop_header() && construct == to.merge() && inner.in_continue &&
                   BackEdgeBlock(to) == from);
  }
  if (const Inst merge = to.MergeDeclaration()) {
    if (merge == loop) return exit_if(!inner.in_continue || BackEdgeBlock(loop.block()) == from);
    return exit_if(merge == construct || merge == innermost_switch);
  }
  if (to.IsContinueTarget() && ContinueTargetOf(to.merge()) != to) {
    return exit_if(ContinueTargetOf(loop) == to && !inner.in_continue);
  }
  return flow.NestingOf(to) == inner ? Edge::kOnward : Edge::kIllegal;
}

// Whether it is a case that only its switch and the case listed just before it lead to.
bool IsFallenInto(const ControlFlow& flow, Block block) {
  const Block header = flow.ConstructOf(block).block();
  const SmallVector<Block> targets = header.Successors();
  const auto place = std::ranges::find(targets, block);
  // The default comes first.
  if (!header.terminator().Is(Op::OpSwitch) || place == targets.end() ||
      place - targets.begin() < 2) {
    return false;
  }
  const Block previous = place[-1];
  return std::ranges::count(targets, block) == 1 && std::ranges::count(targets, previous) == 1 &&
         std::ranges::all_of(block.Predecessors(), [&](Block from) {
           return from == header || !Precedes(from, block) || flow.Dominates(previous, from);
         });
}

bool IsEnteredPlainly(const ControlFlow& flow, Block block) {
  uint32_t declarations = 0;
  for (Use use : block.label().uses()) declarations += use.user().IsMerge();
  if (block == block.function().entry()) return declarations == 0 && block.Predecessors().empty();
  if (declarations > 1) return false;
  if (!flow.IsReachable(block)) {
    const bool only_goes_back =
        block.terminator().Is(Op::OpBranch) && Precedes(block.Successors().front(), block);
    return declarations == 1 && block.label().next() == block.terminator() &&
           (block.IsContinueTarget() ? only_goes_back : block.Successors().empty());
  }
  if (declarations == 1 && ContinueTargetOf(block.merge()) != block) return true;
  const Block dominator = flow.ImmediateDominator(block);
  return std::ranges::all_of(
             block.Predecessors(),
             [&](Block from) { return from == dominator || !Precedes(from, block); }) ||
         IsFallenInto(flow, block);
}

bool IsPlainHeader(Block block) {
  const Inst merge = block.merge();
  const Inst branch = block.terminator();
  if (!merge) return !branch.Is(Op::OpSwitch);
  if (!Precedes(block, MergeBlockOf(merge))) return false;
  if (!block.is_loop_header()) return branch.Is(Op::OpBranchConditional, Op::OpSwitch);
  const Block target = ContinueTargetOf(merge);
  return branch.Is(Op::OpBranch, Op::OpBranchConditional) && BackEdgeBlock(block) &&
         (target == block ? BackEdgeBlock(block) == block : Precedes(block, target));
}

bool IsLeftPlainly(const ControlFlow& flow, Block block) {
  const SmallVector<Block> successors = block.Successors();
  if (successors.empty()) return !IsInAContinueConstruct(flow, block);
  const bool is_switch = block.terminator().Is(Op::OpSwitch);
  uint32_t onward = 0;
  uint32_t back = 0;
  for (Block successor : successors) {
    const Edge edge = Classify(flow, block, successor);
    if (edge == Edge::kIllegal ||
        (is_switch && edge == Edge::kExit && successor != MergeBlockOf(block.merge()))) {
      return false;
    }
    onward += edge == Edge::kOnward;
    back += !Precedes(block, successor);
  }
  if (is_switch) return true;
  return (successors.size() == 1 || successors.front() != successors.back()) &&
         (onward + back <= 1 || block.merge().Is(Op::OpSelectionMerge));
}

}  // namespace

bool HasPlainStructure(const ControlFlow& flow, Function function) {
  for (Block block : function.blocks()) {
    const Nesting nesting = flow.NestingOf(block);
    if (!nesting.is_known || nesting.depth > kDeepest || !IsPlainHeader(block) ||
        !IsEnteredPlainly(flow, block) || !IsLeftPlainly(flow, block)) {
      return false;
    }
  }
  return true;
}

}  // namespace morph
