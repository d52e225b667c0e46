#include "transformations/loops/loop_parts.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/analysis/effects.h"
#include "core/rules/code_motion.h"

namespace morph {
namespace {

// Only such a branch can do without the merge instruction that the copy lacks.
bool GoesOnOrBreaks(const Loop& loop, Block block) {
  const Inst branch = block.terminator();
  return !block.merge().Is(Op::OpSelectionMerge) &&
         (branch.Is(Op::OpBranch) || (branch.Is(Op::OpBranchConditional) &&
                                      std::ranges::count(block.Successors(), loop.merge) == 1));
}

bool HasNoContinueStatement(const Context& context, const Loop& loop) {
  if (loop.continue_target == loop.header) return true;
  const SmallVector<Block> predecessors = loop.continue_target.Predecessors();
  const Block last = predecessors.front();
  return predecessors.size() == 1 && GoesOnOrBreaks(loop, last) &&
         (last == loop.header ||
          (context.flow().ConstructOf(last) == loop.header.merge() && !last.merge()));
}

// The other controls promise something of the number of trips, or of what they depend on.
void KeepOnlyUnrollHints(Context& context, Inst merge) {
  constexpr auto kHints =
      static_cast<uint32_t>(spv::LoopControlMask::Unroll | spv::LoopControlMask::DontUnroll);
  context.Edit().SetOperands(merge, {merge.word(at::OpLoopMerge::kMergeBlock),
                                     merge.word(at::OpLoopMerge::kContinueTarget),
                                     Literal(merge.word(at::OpLoopMerge::kLoopControl) & kHints)});
}

}  // namespace

Loop::Loop(const Context& context, Block header)
    : header(header),
      merge(header.merge().operand(at::OpLoopMerge::kMergeBlock).block()),
      continue_target(header.merge().operand(at::OpLoopMerge::kContinueTarget).block()),
      walk(context.flow(), header.is_loop_header() ? header.merge() : header.module().none(),
           header),
      entrance(header.module(), 0),
      latch(entrance) {
  const auto is_inside = [&](Block block) { return walk.Contains(block); };
  const auto is_entered_from_inside = [&](Block block) {
    return context.flow().IsReachable(block) &&
           (block == header || std::ranges::all_of(block.Predecessors(), is_inside));
  };
  const SmallVector<Block> ways_in = DistinctPredecessors(header);
  if (!walk || !header.module().Has(spv::Capability::Shader) || ways_in.size() != 2 ||
      is_inside(ways_in[0]) || !is_inside(ways_in[1]) || walk.exits.size() != 1 ||
      merge.IsContinueTarget() || !is_entered_from_inside(merge) ||
      !std::ranges::all_of(walk.blocks, is_entered_from_inside)) {
    return;
  }
  entrance = ways_in[0];
  latch = ways_in[1];
}

std::vector<Inst> Loop::Instructions() const {
  std::vector<Inst> all;
  for (Block block : walk.blocks) {
    all.push_back(block.label());
    for (Inst inst : block.instructions()) all.push_back(inst);
  }
  return all;
}

bool Loop::IsEscaping(Use use) const {
  return !walk.Contains(use.user().block()) &&
         !(use.user().Is(Op::OpPhi) && use.user().block() == merge);
}

Verdict TripCopy::Check(const Context& context) const {
  Verdict verdict = Verdict().Require(loop_, "the block does not head a small, plain loop");
  if (verdict.is_inapplicable()) return verdict;
  verdict =
      verdict.Require(GoesOnOrBreaks(loop_, loop_.header) && GoesOnOrBreaks(loop_, loop_.latch) &&
                          HasNoContinueStatement(context, loop_),
                      "a branch needs the loop around it");
  for (Inst inst : loop_.Instructions()) {
    verdict =
        verdict.Require(!inst.id() || ids_.CanMap(context, inst.id()), "a result has no fresh id")
            .Prove(!EffectsOf(inst).is_opaque, "an instruction is not classified");
    if (inst.Is(Op::OpLabel)) {
      verdict = verdict.And(CheckNesting(context, inst.block()));
      continue;
    }
    for (Use use : inst.uses())
      verdict =
          verdict.Require(!loop_.IsEscaping(use), "a value leaves the loop, but not through a phi");
  }
  return verdict;
}

Id TripCopy::IdOf(Context& context, Inst inst) {
  return inst.id() && loop_.walk.Contains(inst.block()) ? ids_.Map(context, inst.id()) : inst.id();
}

void TripCopy::Add(Context& context, Inst anchor, Block source, Id parent, Id exit) {
  Editor edit = context.Edit();
  for (Inst inst : loop_.Instructions()) {
    if (inst == loop_.header.merge()) continue;
    NewInst copy = CopyWithIds(inst, IdOf(context, inst), [&](Inst operand) {
      if (operand == loop_.header.label() && inst == loop_.latch.terminator()) return operand.id();
      return operand == loop_.merge.label() ? exit : IdOf(context, operand);
    });
    if (inst.Is(Op::OpPhi) && inst.block() == loop_.header)
      copy.operands = {IncomingUse(inst, source).value().id(), parent};
    anchor = edit.InsertAfter(anchor, copy);
    if (!inst.id()) continue;
    edit.Inherit(anchor, inst);
    edit.Transfer(Annotations::kKeep, inst, anchor.id());
  }
  for (Inst phi : loop_.header.Phis()) {
    const Use use = IncomingUse(phi, source);
    edit.SetOperand(use, IdOf(context, IncomingUse(phi, loop_.latch).value()));
    edit.SetOperand(phi.use(use.position() + 1), IdOf(context, loop_.latch.label()));
  }
  KeepOnlyUnrollHints(context, loop_.header.merge());
}

SmallVector<Operand> TripCopy::EntriesFor(Context& context, Inst phi) {
  return CopyWithIds(phi, 0, [&](Inst operand) { return IdOf(context, operand); }).operands;
}

}  // namespace morph
