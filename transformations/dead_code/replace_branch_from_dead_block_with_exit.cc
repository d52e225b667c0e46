//   %dead = OpLabel
// - OpBranch %next
// + OpReturn    (or OpReturnValue %value, OpUnreachable, OpKill or OpTerminateInvocation)
//
// The phis of %next forget the edge.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/plugin.h"
#include "core/rules/calls.h"
#include "core/rules/returns.h"
#include "proto/dead_code.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceBranchFromDeadBlockWithExit;

// Without the edge, blocks may gain dominators, which must come before them. Those that gain any
// lie beyond `next` and under its dominator, and what they gain dominates each other predecessor.
bool KeepsDominatorsFirst(const ControlFlow& flow, Block from, Block next) {
  const Block top = flow.ImmediateDominator(next);
  Inst first = from.module().none();
  for (Block other : next.Predecessors()) {
    if (other == from || !flow.IsReachable(other)) continue;
    if (other == top) return true;
    if (!first || other.label().IsBefore(first)) first = other.label();
  }
  if (!first) return false;
  absl::flat_hash_set<Id> seen = {next.id()};
  for (std::vector<Block> pending = {next}; !pending.empty();) {
    const Block block = pending.back();
    pending.pop_back();
    if (!first.IsBefore(block.label())) return false;
    for (Block successor : block.Successors()) {
      if (successor != top && flow.Dominates(top, successor) &&
          seen.insert(successor.id()).second) {
        pending.push_back(successor);
      }
    }
  }
  return true;
}

Verdict CheckKill(const Context& context, Function function) {
  const auto is_fragment = [](Inst entry_point) {
    return StageOf(entry_point) == spv::ExecutionModel::Fragment;
  };
  const SmallVector<Inst> callers = context.calls().EntryPointsReaching(function);
  return Verdict()
      .Require(context.module().Has(spv::Capability::Shader) &&
                   std::ranges::all_of(callers, is_fragment),
               "only a fragment shader may discard")
      .Prove(!callers.empty() || std::ranges::any_of(context.module().EntryPoints(), is_fragment),
             "only a fragment shader could then use the function");
}

Verdict CheckTerminator(const Context& context, const Message& step, Block block) {
  const Type result = block.function().definition().type();
  const Inst value = context.module().value(step.return_value_id());
  switch (static_cast<Op>(step.opcode())) {
    case Op::OpUnreachable:
      return {};
    case Op::OpReturn:
      return Verdict().Require(result.is_void(), "the function returns a value");
    case Op::OpReturnValue:
      return Verdict()
          .Require(value && value.type() == result, "the value is missing, or of another type")
          .Require(context.IsAvailable(value, block.terminator()), "the value is not available")
          .Vouch(context.TraitsOf(result).is_data(), "that value may not be returned")
          .And(CheckNewUse(context, value, block.terminator()));
    case Op::OpKill:
      return CheckKill(context, block.function());
    case Op::OpTerminateInvocation:
      return CheckKill(context, block.function())
          .Vouch(context.module().version() >= Version(1, 6), "the module lacks that instruction");
    default:
      return Verdict().Require(false, "the opcode does not leave a function");
  }
}

Verdict Check(const Context& context, const Message& step) {
  const Block block = context.module().block(step.block_id());
  const Block next = block.terminator().operand(at::OpBranch::kTargetLabel).block();
  const Verdict verdict =
      Verdict()
          .Require(block.terminator().Is(Op::OpBranch), "the block is missing, or ends otherwise")
          .Require(!block.is_loop_header(), "the block is a loop header")
          .Require(!IsInAContinueConstruct(context.flow(), block),
                   "the block is in a continue construct")
          .Require(next.Predecessors().size() > 1, "the successor has no other predecessor")
          .Prove(context.facts().IsDead(block), "the block is not known to be dead");
  if (verdict.is_inapplicable()) return verdict;
  return verdict.And(CheckTerminator(context, step, block))
      .Vouch(context.flow().IsReachable(block) && KeepsDominatorsFirst(context.flow(), block, next),
             "a block would be cut off, or come before its dominator");
}

void Apply(Context& context, const Message& step) {
  const Block block = context.module().block(step.block_id());
  for (Inst phi : block.Successors().front().Phis()) {
    SmallVector<Operand> kept;
    for (uint32_t i = 0; i < phi.word_count(); i += 2) {
      if (phi.word(i + 1) != block.id()) kept.insert(kept.end(), {phi.word(i), phi.word(i + 1)});
    }
    context.Edit().SetOperands(phi, kept);
  }
  NewInst exit = {static_cast<Op>(step.opcode())};
  if (exit.opcode == Op::OpReturnValue) exit.AddIds({step.return_value_id()});
  context.Edit().Replace(block.terminator(), exit);
}

const RegisterTransformation kKind("Makes a dead block leave its function.", Check, Apply);

}  // namespace
}  // namespace morph
