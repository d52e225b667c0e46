// - %sum = OpIAdd %type %a %b
//   OpSelectionMerge %merge None
//   OpBranchConditional %condition %left %right
//   %left = OpLabel
// + %left_copy = OpIAdd %type %a %b       likewise in %right
//   ...
//   %merge = OpLabel
// + %phi = OpPhi %type %left_copy %left %right_copy %right       if every way there has a copy
//
// Each use of %sum takes the phi or the copy that dominates it.

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/analysis/effects.h"
#include "core/fresh_ids.h"
#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationPropagateInstructionDown;

bool IsUsedInItsBlock(Inst inst) {
  for (Use use : inst.uses()) {
    if (use.user().block() == inst.block()) return true;
  }
  return false;
}

Inst Choose(const Module& module, const Message& step) {
  const Block block = module.block(step.block_id());
  if (step.result_id()) {
    const Inst inst = module.def(step.result_id());
    return inst.block() == block && IsPureValue(inst) && !IsUsedInItsBlock(inst) ? inst
                                                                                 : module.none();
  }
  for (Inst inst = block.terminator(); inst != block.label(); inst = inst.previous()) {
    if (IsNominallyPure(inst.opcode()) && !inst.Is(Op::OpPhi) && !IsUsedInItsBlock(inst))
      return inst;
  }
  return module.none();
}

template <typename Test>
bool AllOperands(Inst inst, Test test) {
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    if (inst.operand(i).IsValue() && !test(inst.operand(i))) return false;
  }
  return true;
}

// Where the copies and the phi go.
struct Plan {
  Plan(const Context& context, const Message& step)
      : flow(context.flow()),
        inst(Choose(context.module(), step)),
        join(context.module().block(0)) {
    const Block block = inst.block();
    for (Block successor : block.Successors()) {
      const auto is_available = [&](Inst value) {
        return context.IsAvailable(value, successor.label());
      };
      if (AllOperands(inst, is_available) && !std::ranges::count(homes, successor)) {
        homes.insert(homes.begin(), successor);
      }
    }
    const Inst construct = block.merge() ? block.merge() : flow.ConstructOf(block);
    const Block merge = construct.operand(at::OpSelectionMerge::kMergeBlock).block();
    const bool suits_a_phi =
        context.TraitsOf(inst.type()).is_data() || AllowsPhiOfPointer(inst.type());
    if (step.phi_fresh_id() && suits_a_phi && block != merge && flow.Dominates(block, merge) &&
        !std::ranges::count(homes, merge) &&
        std::ranges::all_of(merge.Predecessors(), [&](Block from) { return !!HomeAbove(from); })) {
      join = merge;
    }
  }

  Block HomeAbove(Block block) const {
    const auto home =
        std::ranges::find_if(homes, [&](Block home) { return flow.Dominates(home, block); });
    return home == homes.end() ? block.module().block(0) : *home;
  }
  Block SourceOf(Use use) const {
    return flow.Dominates(join, use.point().block()) ? join : HomeAbove(use.point().block());
  }

  const ControlFlow& flow;
  Inst inst;
  SmallVector<Block> homes;
  Block join;
};

Verdict Check(const Context& context, const Message& step) {
  const Plan plan(context, step);
  const Inst inst = plan.inst;
  const FreshIdMap ids(step.successor_id_to_fresh_id());
  const auto is_relevant = [&](Inst value) { return !context.facts().IsIrrelevant(value); };
  Verdict verdict =
      Verdict()
          .Require(inst, "the block is missing, or has no such instruction to move")
          .Require(context.flow().IsReachable(inst.block()), "the block is unreachable")
          .Require(!plan.homes.empty(), "no successor can take the instruction")
          .Prove(plan.homes.size() == 1 || !is_relevant(inst) || AllOperands(inst, is_relevant),
                 "the copies could be given different irrelevant values");
  for (Block home : plan.homes) {
    const bool is_speculated =
        home == inst.block() || !context.flow().Dominates(inst.block(), home);
    verdict = verdict.Require(ids.CanMap(context, home.id()), "a successor has no fresh id")
                  .Prove(!is_speculated || EffectsOf(inst).is_speculatable(),
                         "the instruction is not safe where it did not run before");
  }
  for (Use use : inst.uses()) {
    verdict = verdict.Require(plan.SourceOf(use), "no copy would dominate one of its uses");
  }
  if (!plan.join) return verdict;
  return verdict.And(CheckPhiOf(context, inst))
      .Require(2 * plan.join.Predecessors().size() + 3 <= kMaxInstructionWords,
               "the phi would be too long")
      .Prove(HasOnlyValueDecorations(inst), "a decoration does not suit a phi")
      .Vouch(HasOnlyValueDecorations(inst), "a decoration does not suit a phi");
}

void Apply(Context& context, const Message& step) {
  Plan plan(context, step);
  const Inst inst = plan.inst;
  FreshIdMap ids(step.successor_id_to_fresh_id());
  const auto id_in = [&](Block block) {
    return block == plan.join ? step.phi_fresh_id() : ids.Map(context, block.id());
  };
  for (Block home : plan.homes) id_in(home);
  std::ranges::sort(plan.homes, {}, id_in);

  Editor edit = context.Edit();
  // Two evaluations need not agree if they round.
  const bool all_agree = plan.homes.size() == 1 ||
                         ClassOf(inst.opcode()) == OpcodeClass::kComposite ||
                         ClassOf(inst.opcode()) == OpcodeClass::kBit;
  const auto add = [&](Inst point, const NewInst& stand_in) {
    const Inst added = edit.InsertBefore(point, stand_in);
    edit.Transfer(Annotations::kKeep, inst, added.id());
    // What is known of dead code says nothing of a copy that runs.
    if (!context.IsDead(inst)) edit.Inherit(added, inst);
    if (all_agree && !context.facts().synonyms().ClassOf(inst).empty())
      RecordSynonym(context, {added}, {inst});
  };
  for (Block home : plan.homes) {
    add(StartOf(home), CopyWithIds(inst, id_in(home), [](Inst operand) { return operand.id(); }));
  }
  if (plan.join) {
    NewInst phi = {Op::OpPhi, inst.type_id(), step.phi_fresh_id()};
    for (Block from : DistinctPredecessors(plan.join))
      phi.AddIds({id_in(plan.HomeAbove(from)), from.id()});
    add(plan.join.label().next(), phi);
  }
  while (!inst.uses().empty()) {
    const Use use = *inst.uses().begin();
    edit.SetOperand(use, id_in(plan.SourceOf(use)));
  }
  edit.Remove(inst);
}

const RegisterTransformation kKind("Moves an instruction into its block's successors.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
