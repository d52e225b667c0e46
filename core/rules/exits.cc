#include "core/rules/exits.h"

#include <algorithm>

#include "absl/types/span.h"
#include "core/context.h"
#include "core/ir/module.h"
#include "core/rules/calls.h"
#include "core/rules/values.h"
#include "core/verdict.h"

namespace morph {
namespace {

Block MergeBlockOf(Inst merge) { return merge.operand(at::OpLoopMerge::kMergeBlock).block(); }

Verdict CheckPhiValues(const Context& context, Block from, Block to, absl::Span<const Id> values) {
  const SmallVector<Inst> phis = to.Phis();
  Verdict verdict = Verdict().Require(values.size() >= phis.size(), "a phi has no value");
  for (size_t i = 0; i < std::min(phis.size(), values.size()); ++i) {
    const Inst value = context.module().value(values[i]);
    verdict = verdict.Require(value.type() == phis[i].type(), "a phi's value has another type")
                  .Require(context.IsAvailable(value, from.terminator()),
                           "a phi's value is not available there")
                  .Require(phis[i].word_count() + 5 <= kMaxInstructionWords, "a phi is full")
                  .Vouch(context.TraitsOf(value.type()).is_data(), "a phi may not take that value")
                  .And(CheckNewUse(context, value, from.terminator()));
  }
  return verdict;
}

// The blocks that dominate `to` but not `from` stop dominating it, and whatever lies beyond it.
Verdict CheckDominance(const Context& context, Block from, Block to, Inst construct) {
  const ControlFlow& flow = context.flow();
  Verdict verdict;
  for (Block block = flow.ImmediateDominator(to); block && !flow.Dominates(block, from);
       block = flow.ImmediateDominator(block)) {
    for (Inst inst : block.instructions()) {
      for (Use use : inst.uses()) {
        const Block user = use.point().block();
        if (user == block || !flow.IsReachable(user)) continue;
        verdict =
            verdict.Require(!flow.Dominates(to, user), "a value would not dominate its use")
                .Vouch(flow.IsInConstruct(user, construct), "a value would not dominate its use");
        if (verdict.is_inapplicable()) return verdict;
      }
    }
  }
  return verdict;
}

}  // namespace

bool AllowsEqualLabels(const Module& module) {
  if (module.version() >= Version(1, 6)) return false;
  for (Inst entry_point : module.EntryPoints()) {
    for (Use use : FunctionOf(entry_point).definition().annotations()) {
      if (use.user().Is(Op::OpExecutionMode) &&
          use.user().word(at::OpExecutionMode::kMode) ==
              static_cast<uint32_t>(spv::ExecutionMode::MaximallyReconvergesKHR)) {
        return false;
      }
    }
  }
  return true;
}

SmallVector<Block> BreakTargets(const Context& context, Block from) {
  const ControlFlow& flow = context.flow();
  SmallVector<Block> targets;
  // Only the back-edge block may leave a continue construct.
  const auto add_loop = [&](Inst merge, bool in_continue) {
    if (!in_continue || std::ranges::count(from.Successors(), merge.block())) {
      targets.push_back(MergeBlockOf(merge));
    }
    return targets;
  };
  if (from.is_loop_header()) {
    return add_loop(from.merge(), from.merge().word(at::OpLoopMerge::kContinueTarget) == from.id());
  }
  bool is_innermost = true;
  bool passed_switch = false;
  for (Inst merge = flow.ConstructOf(from); merge; merge = flow.ConstructOf(merge.block())) {
    if (merge.Is(Op::OpLoopMerge)) return add_loop(merge, flow.NestingOf(from).in_continue);
    const bool is_switch = merge.next().Is(Op::OpSwitch);
    if (is_innermost || (is_switch && !passed_switch)) targets.push_back(MergeBlockOf(merge));
    is_innermost = false;
    passed_switch |= is_switch;
  }
  return targets;
}

Inst LoopToContinue(const Context& context, Block from) {
  const ControlFlow& flow = context.flow();
  Inst merge = from.is_loop_header() ? from.merge() : flow.ConstructOf(from);
  while (merge && !merge.Is(Op::OpLoopMerge)) merge = flow.ConstructOf(merge.block());
  const bool in_continue = from.is_loop_header()
                               ? merge.word(at::OpLoopMerge::kContinueTarget) == from.id()
                               : flow.NestingOf(from).in_continue;
  return in_continue ? context.module().none() : merge;
}

Verdict CheckExit(const Context& context, Block from, Block to, Inst construct,
                  absl::Span<const Id> phi_values) {
  const ControlFlow& flow = context.flow();
  const Verdict verdict =
      Verdict()
          .Require(from.terminator().Is(Op::OpBranch), "the block does not end in OpBranch")
          .Vouch(flow.IsReachable(from) && flow.IsReachable(to),
                 "an edge to or from an unreachable block breaks the structure")
          .Vouch(context.module().Has(spv::Capability::Shader),
                 "a kernel's constructs need not be structured");
  if (verdict.is_inapplicable()) return verdict;
  if (from.Successors().front() == to) {
    return verdict.Require(AllowsEqualLabels(context.module()), "the two labels would be equal");
  }
  return verdict.And(CheckPhiValues(context, from, to, phi_values))
      .And(CheckDominance(context, from, to, construct));
}

}  // namespace morph
