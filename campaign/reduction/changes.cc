#include "campaign/reduction/changes.h"

#include <cstdint>

namespace morph::campaign {

// The compiler has made a new instruction of its kind, or has taken a phi for one of its values.
// Which instruction uses it is then beside the point.
bool Changes::IsRemade(Inst operand, Id replacement) const {
  if (operand.Is(Op::OpPhi)) return true;
  return operand.IsValue() && !operand.Is(Op::OpConstant) && !operand.module().def(replacement) &&
         emitted_.def(replacement).opcode() == operand.opcode();
}

Inst Changes::TwinOf(Inst inst) const {
  const auto is_twin = [&](Inst other) {
    if (other.opcode() != inst.opcode() || other.type_id() != inst.type_id() ||
        other.word_count() != inst.word_count() || other.block().id() != inst.block().id()) {
      return false;
    }
    for (uint32_t i = 0; i < inst.word_count(); ++i) {
      const Inst operand = inst.operand(i);
      const bool is_gone =
          operand.IsValue() && !operand.IsFixedConstant() && !emitted_.def(operand.id());
      if (other.word(i) != inst.word(i) && !is_gone && !IsRemade(operand, other.word(i)))
        return false;
    }
    return true;
  };
  if (inst.id() != 0)
    return is_twin(emitted_.def(inst.id())) ? emitted_.def(inst.id()) : emitted_.none();
  if (const Block block = emitted_.block(inst.block().id())) {
    for (Inst other : block.instructions()) {
      if (is_twin(other)) return other;
    }
  }
  return emitted_.none();
}

bool Changes::IsChanged(Inst inst) const {
  if (inst.id() == 0 && !inst.block()) return false;
  for (Use use : inst.uses()) {
    const Inst user = TwinOf(use.user());
    if (user && use.position() != Use::kResultType && user.word(use.position()) != inst.id())
      return true;
  }
  return !TwinOf(inst);
}

}  // namespace morph::campaign
