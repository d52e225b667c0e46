// Keeps Invocation::path, by which the scheduler tells invocations that are certainly together from
// those that merely stand at the same instruction.
//
// Invocations that branch apart are sure to meet again only at the merge block of a construct that
// they entered together, or after a call. With maximal reconvergence they meet as early as they
// can, and only a switch leaves it open whether those with different selectors are together.

#include <cstdint>

#include "execution/interpreter/decoder.h"
#include "execution/interpreter/invocation.h"

namespace morph::interpreter {
namespace {

// The literal is the slot that keeps the path into a construct.
void Save(const Instruction& op, Invocation& self) { self.cells[op.literal].bits = self.path; }
void Restore(const Instruction& op, Invocation& self) { self.path = self.cells[op.literal].bits; }

void SaveOnFirstIteration(const Instruction& op, Invocation& self) {
  if (self.cells[self.program->loops[op.loop].counter].bits == 0) Save(op, self);
}

void Extend(const Instruction& op, Invocation& self) {
  constexpr uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;
  self.path = ((self.path ^ self.path >> 29) + self[op.in[0]]->bits + 1) * kOddMultiplier;
}

}  // namespace

void Decoder::EmitPathStep(Handler handler, Inst construct) {
  uint32_t& slot = saved_paths_[construct.index()];
  if (slot == 0) slot = Temporary(1).slot;
  Instruction op = Step(handler);
  op.literal = slot;
  Emit(op);
}

void Decoder::TrackPathInto(Block block) {
  if (const Inst merge = block.MergeDeclaration()) EmitPathStep(kInLockstep<Restore>, merge);
  if (block.is_loop_header()) EmitPathStep(kInLockstep<SaveOnFirstIteration>, block.merge());
  for (Use use : block.label().uses()) {
    if (program_.reconverges_maximally && use.user().Is(Op::OpLoopMerge) &&
        use.position() == at::OpLoopMerge::kContinueTarget) {
      EmitPathStep(kInLockstep<Restore>, use.user());
    }
  }
}

void Decoder::TrackPathBefore(Inst inst) {
  if (inst.Is(Op::OpFunctionCall)) EmitPathStep(kInLockstep<Save>, inst);
  if (!inst.Is(Op::OpBranchConditional, Op::OpSwitch)) return;
  if (inst.block().merge().Is(Op::OpSelectionMerge))
    EmitPathStep(kInLockstep<Save>, inst.block().merge());
  if (inst.Is(Op::OpSwitch) || !program_.reconverges_maximally) {
    Emit(Step(kInLockstep<Extend>, {}, ValueOf(inst.operand(0))));
  }
}

void Decoder::TrackPathAfter(Inst inst) {
  if (inst.Is(Op::OpFunctionCall)) EmitPathStep(kInLockstep<Restore>, inst);
}

}  // namespace morph::interpreter
