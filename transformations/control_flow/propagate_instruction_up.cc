// + %left_copy = OpIAdd %type %a %c        at the end of %left, and likewise in %right
//   %block = OpLabel
// + %sum = OpPhi %type %left_copy %left %right_copy %right
//   %phi = OpPhi %type %a %left %b %right
// - %sum = OpIAdd %type %phi %c

#include <algorithm>
#include <cstdint>

#include "core/analysis/effects.h"
#include "core/fresh_ids.h"
#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationPropagateInstructionUp;

bool NeedsOnlyPhisOfItsBlock(Inst inst) {
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    if (inst.operand(i).block() == inst.block() && !inst.operand(i).Is(Op::OpPhi)) return false;
  }
  return true;
}

Inst Choose(const Module& module, const Message& step) {
  const Block block = module.block(step.block_id());
  if (step.result_id()) {
    const Inst inst = module.def(step.result_id());
    const bool fits = inst.block() == block && IsPureValue(inst) && NeedsOnlyPhisOfItsBlock(inst);
    return fits ? inst : module.none();
  }
  const bool takes_pointers = module.Has(spv::Capability::VariablePointersStorageBuffer);
  for (Inst inst : block.instructions()) {
    const Type type = inst.type();
    if (type.Is(Op::OpTypeSampledImage) || (type.is_pointer() && !takes_pointers)) continue;
    if (IsNominallyPure(inst.opcode()) && !inst.Is(Op::OpPhi) && NeedsOnlyPhisOfItsBlock(inst)) {
      return inst;
    }
  }
  return module.none();
}

// What stands for an operand at the end of a predecessor of the block.
Inst OperandIn(Block predecessor, Block block, Inst operand) {
  return operand.block() == block ? IncomingUse(operand, predecessor).value() : operand;
}

Verdict CheckCopyIn(const Context& context, Block predecessor, Inst inst) {
  const bool is_dead = context.facts().IsDead(predecessor);
  const bool is_speculated = predecessor.Successors().size() > 1 || FollowsACall(inst);
  Verdict verdict =
      Verdict()
          .Vouch(context.flow().IsReachable(predecessor), "a predecessor is unreachable")
          .Prove(is_dead || !is_speculated || EffectsOf(inst).is_speculatable(),
                 "the instruction is not safe where it did not run before");
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    const Inst value = OperandIn(predecessor, inst.block(), inst.operand(i));
    if (value == inst.operand(i)) continue;
    verdict = verdict.And(CheckNewUse(context, value, EndOf(predecessor)))
                  .Prove(is_dead || !context.facts().IsIrrelevant(value),
                         "the copy and the phi could be given different irrelevant values");
  }
  return verdict;
}

Verdict Check(const Context& context, const Message& step) {
  const Inst inst = Choose(context.module(), step);
  const SmallVector<Block> predecessors = DistinctPredecessors(inst.block());
  const FreshIdMap ids(step.predecessor_id_to_fresh_id());
  Verdict verdict =
      Verdict()
          .Require(inst, "the block is missing, or has no such instruction to move")
          .Require(!predecessors.empty(), "the block has no predecessor")
          .Require(2 * predecessors.size() + 3 <= kMaxInstructionWords, "the phi would be too long")
          .Prove(step.keep_decorations() || !IsDecorated(inst), "its decorations would be lost")
          .And(CheckPhiOf(context, inst));
  for (Block predecessor : predecessors) {
    verdict =
        verdict.Require(ids.CanMap(context, predecessor.id()), "a predecessor has no fresh id")
            .And(CheckCopyIn(context, predecessor, inst));
  }
  return verdict;
}

void Apply(Context& context, const Message& step) {
  const Inst inst = Choose(context.module(), step);
  const Block block = inst.block();
  FreshIdMap ids(step.predecessor_id_to_fresh_id());
  Editor edit = context.Edit();
  NewInst phi = {Op::OpPhi, inst.type_id()};
  for (Block predecessor : DistinctPredecessors(block)) {
    const Id id = ids.Map(context, predecessor.id());
    const auto map = [&](Inst operand) { return OperandIn(predecessor, block, operand).id(); };
    edit.InsertBefore(EndOf(predecessor), CopyWithIds(inst, id, map));
    if (step.keep_decorations()) edit.Transfer(Annotations::kKeep, inst, id);
    phi.AddIds({id, predecessor.id()});
  }
  edit.Transfer(Annotations::kDrop, inst, 0);
  edit.MoveAfter(block.label(), inst);
  edit.Replace(inst, phi);
  CopyValueDecorations(context, inst.operand(at::OpPhi::kVariable), inst.id());
}

const RegisterTransformation kKind("Moves an instruction into its block's predecessors.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
