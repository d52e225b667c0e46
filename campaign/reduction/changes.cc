#include "campaign/reduction/changes.h"

#include <cstdint>

namespace morph::campaign {

bool Changes::IsTwin(Inst inst, Inst other) const {
  if (other.opcode() != inst.opcode() || other.type_id() != inst.type_id() ||
      other.word_count() != inst.word_count() || other.block().id() != inst.block().id()) {
    return false;
  }
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    const bool is_replaced = inst.operand(i).IsValue() && !inst.operand(i).IsFixedConstant() && !emitted_.def(inst.word(i));
    if (other.word(i) != inst.word(i) && !is_replaced) return false;
  }
  return true;
}

bool Changes::IsChanged(Inst inst) const {
  if (inst.id() != 0) return !IsTwin(inst, emitted_.def(inst.id()));
  const Block block = emitted_.block(inst.block().id());
  if (!block) return static_cast<bool>(inst.block());
  for (Inst other : block.instructions()) {
    if (IsTwin(inst, other)) return false;
  }
  return true;
}

}  // namespace morph::campaign
