// The optional operands of a load, a store or a copy: a mask, then the arguments of its flags.

#ifndef CORE_ANALYSIS_MEMORY_OPERANDS_H_
#define CORE_ANALYSIS_MEMORY_OPERANDS_H_

#include <cstdint>

#include "core/ir/module.h"

namespace morph {

struct MemoryOperands {
  static constexpr uint32_t kVolatile = static_cast<uint32_t>(spv::MemoryAccessMask::Volatile);
  static constexpr uint32_t kAligned = static_cast<uint32_t>(spv::MemoryAccessMask::Aligned);
  static constexpr uint32_t kNontemporal =
      static_cast<uint32_t>(spv::MemoryAccessMask::Nontemporal);
  static constexpr uint32_t kNonPrivate =
      static_cast<uint32_t>(spv::MemoryAccessMask::NonPrivatePointer);
  // The flags that a load, a store and both sides of a copy may all have.
  static constexpr uint32_t kOfAnyAccess = kVolatile | kAligned | kNontemporal | kNonPrivate;

  bool HasOnly(uint32_t flags) const { return (mask & ~flags) == 0; }
  void AppendTo(SmallVector<Operand>& operands) const;

  uint32_t mask = 0;
  SmallVector<Operand> arguments = {};
};

// The position of the first mask, or 0 if the instruction takes none.
uint32_t PositionOfMemoryOperands(Inst access);

// Those that are written out: none, one, or for a copy perhaps the target's and then the source's.
SmallVector<MemoryOperands> ListMemoryOperands(Inst access);

// Those in force for the first pointer (0), or for a copy's source (1). A copy's only mask serves
// both.
MemoryOperands MemoryOperandsFor(Inst access, uint32_t pointer);

}  // namespace morph

#endif  // CORE_ANALYSIS_MEMORY_OPERANDS_H_
