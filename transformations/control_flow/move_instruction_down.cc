// - the described instruction
//   the next instruction
// + the described instruction

#include <cstdint>

#include "core/analysis/effects.h"
#include "core/analysis/pointers.h"
#include "core/plugin.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationMoveInstructionDown;

bool Uses(Inst user, Inst value) {
  for (uint32_t i = 0; i < user.word_count(); ++i) {
    if (user.operand(i) == value) return true;
  }
  return false;
}

bool MayOverlap(Inst variable, Inst pointer) {
  const Inst root = RootOf(pointer);
  const spv::StorageClass storage = pointer.type().storage_class();
  if (root.IsVariable()) return root == variable;
  return storage == variable.type().storage_class() || storage == spv::StorageClass::Generic;
}

// Whether `access` loads or stores a variable that neither `other` nor another invocation can
// reach.
bool IsOutOfReach(Inst access, Inst other) {
  const Inst variable = RootOf(access.operand(at::OpLoad::kPointer));
  if (!access.Is(Op::OpLoad, Op::OpStore) || !variable.IsVariable() ||
      !IsInvocationPrivate(variable) || other.Is(Op::OpFunctionCall)) {
    return false;
  }
  for (uint32_t i = 0; i < other.word_count(); ++i) {
    const Inst operand = other.operand(i);
    const bool is_pointer =
        operand.IsValue() && operand.type().storage_class() != spv::StorageClass::Max;
    if (is_pointer && MayOverlap(variable, operand)) return false;
  }
  return true;
}

bool Commute(Inst first, Inst second) {
  const Effects a = EffectsOf(first);
  const Effects b = EffectsOf(second);
  // The call may never return.
  if (first.Is(Op::OpFunctionCall) && b.may_trap) return false;
  return a.is_pure() || b.is_pure() || (!a.writes && !b.writes) || IsOutOfReach(first, second) ||
         IsOutOfReach(second, first);
}

Verdict Check(const Context& context, const Message& step) {
  const Inst inst = Find(context.module(), step.instruction());
  const Inst next = inst.next();
  const bool is_classified = !EffectsOf(inst).is_opaque && !EffectsOf(next).is_opaque;
  return Verdict()
      .Require(inst, "the described instruction is missing")
      .Require(CanInsertBefore(inst), "a label, a phi or a variable must stay at its block's start")
      .Require(!IsTerminator(inst.opcode()) && CanInsertBefore(next.next()),
               "nothing follows it that it could pass")
      .Require(!Uses(next, inst), "the next instruction uses its result")
      .Prove(is_classified, "one of the two is not classified")
      .Prove(Commute(inst, next), "the order of the two may matter");
}

void Apply(Context& context, const Message& step) {
  const Inst inst = Find(context.module(), step.instruction());
  context.Edit().MoveAfter(inst.next(), inst);
}

const RegisterTransformation kKind("Swaps an instruction with the next.", Check, Apply);

}  // namespace
}  // namespace morph
