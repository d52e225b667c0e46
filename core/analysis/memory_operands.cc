#include "core/analysis/memory_operands.h"

#include <cstdint>

#include "core/ir/module.h"

namespace morph {

void MemoryOperands::AppendTo(SmallVector<Operand>& operands) const {
  operands.push_back(Literal(mask));
  operands.insert(operands.end(), arguments.begin(), arguments.end());
}

uint32_t PositionOfMemoryOperands(Inst access) {
  switch (access.opcode()) {
    case Op::OpLoad:
      return at::OpLoad::kMemoryAccess;
    case Op::OpStore:
      return at::OpStore::kMemoryAccess;
    case Op::OpCopyMemory:
      return at::OpCopyMemory::kMemoryAccess;
    case Op::OpCopyMemorySized:
      return at::OpCopyMemorySized::kMemoryAccess;
    default:
      return 0;
  }
}

SmallVector<MemoryOperands> ListMemoryOperands(Inst access) {
  SmallVector<MemoryOperands> list;
  uint32_t position = PositionOfMemoryOperands(access);
  while (position != 0 && position < access.word_count()) {
    MemoryOperands operands = {.mask = access.word(position++)};
    // The alignment comes first, and is the only argument that is not an id.
    if (operands.mask & MemoryOperands::kAligned) {
      operands.arguments.push_back(Literal(access.word(position++)));
    }
    while (access.IsIdWord(position)) operands.arguments.push_back(access.word(position++));
    list.push_back(operands);
  }
  return list;
}

MemoryOperands MemoryOperandsFor(Inst access, uint32_t pointer) {
  const SmallVector<MemoryOperands> list = ListMemoryOperands(access);
  if (list.empty()) return {};
  return pointer == 0 ? list.front() : list.back();
}

}  // namespace morph
