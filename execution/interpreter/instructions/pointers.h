// Finding what a pointer points to. These report every way in which that can be undefined.

#ifndef EXECUTION_INTERPRETER_INSTRUCTIONS_POINTERS_H_
#define EXECUTION_INTERPRETER_INSTRUCTIONS_POINTERS_H_

#include <cstdint>

#include "execution/interpreter/cell.h"
#include "execution/interpreter/decoder.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {

// What the offset of a pointer counts.
enum class Addressing {
  kRegisters,
  // kBytesPerWorkgroupCell for each cell.
  kWorkgroupCells,
  kExplicitLayout,
  // It is always 0: the variable is all.
  kDescriptors,
};

Addressing AddressingOf(Inst pointer, const Program& program);

inline bool IsDeviceAddress(Inst pointer) {
  return pointer.type().storage_class() == spv::StorageClass::PhysicalStorageBuffer;
}

// The doubts of a pointer that was made of a number which is no address on a driver.
inline constexpr Doubts kNoAddress = kOutOfBounds | kInexact;

// What a read or an atomic gives there, unless the target may fault.
inline Cell ReadOutsideImage(const Invocation& self) {
  if (self.stage->machine().state().freedoms.may_fault_outside_images && !self.is_helper) {
    UndefinedBehaviour("a read outside an image, without robustImageAccess");
  }
  return kPoisonCell;
}

// A pointer to a texel outside its image has this offset.
inline constexpr uint32_t kDiscardedTexel = ~uint32_t{0};
inline bool IsDiscardedTexel(const Cell& pointer) {
  return pointer.doubts == 0 && OffsetOf(pointer) == kDiscardedTexel;
}

[[noreturn]] void ReportBadPointer(const Cell& pointer, uint64_t extent, const Invocation& self);

// The slot of the first of `count` cells.
inline uint32_t SlotAt(const Cell& pointer, uint32_t count, const Invocation& self) {
  const Variable& variable = self.program->variables[VariableOf(pointer)];
  if ((pointer.doubts & ~kFragile) || uint64_t{OffsetOf(pointer)} + count > variable.cells)
      [[unlikely]] {
    ReportBadPointer(pointer, count, self);
  }
  return variable.slot + OffsetOf(pointer);
}

// It has memory, and `size` bytes at the pointer's offset.
inline const Binding& BindingAt(const Cell& pointer, uint64_t size, const Invocation& self) {
  const Binding& binding = self.stage->binding(VariableOf(pointer));
  if ((pointer.doubts & ~kFragile) || binding.memory == nullptr ||
      OffsetOf(pointer) + size > binding.size) [[unlikely]] {
    ReportBadPointer(pointer, size, self);
  }
  return binding;
}

// What a helper reads reaches only derivatives, and a driver need not run it, so it does not race.
inline Cell ReadAs(const Invocation& self, Memory& memory, uint32_t offset, uint32_t size,
                   bool is_private) {
  if (self.is_helper) [[unlikely]] {
    if (memory.is_writable()) self.stage->machine().ordering().RequireOneAfterAnother();
    return memory.Peek(offset, size);
  }
  return is_private ? memory.Load(offset, size, self.agent.Private())
                    : memory.Load(offset, size, self.agent);
}

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_INSTRUCTIONS_POINTERS_H_
