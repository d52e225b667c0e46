// PhysicalStorageBuffer pointers. A shader can make one from any number, so each is checked before
// it is followed. From there on it is a pointer like any other.

#include "execution/device_addresses.h"

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/fragile_region.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/instructions/pointers.h"

namespace morph::interpreter {
namespace {

// The literal is the alignment that the access promises.
template <bool IsWrite>
void RequireAddress(const Instruction& op, Invocation& self) {
  const Cell& pointer = *self[op.in[0]];
  if (pointer.doubts & kUndefined) UndefinedValueDecides("an address", pointer);
  if (VariableOf(pointer) == 0) UndefinedBehaviour("an access through a null pointer");
  if (VariableOf(pointer) > self.program->device_buffers ||
      self.stage->binding(VariableOf(pointer)).memory == nullptr) {
    UndefinedBehaviour(
        absl::StrCat("an access to device address 0x", absl::Hex(pointer.bits), ", in no buffer"));
  }
  if ((pointer.doubts & kNoAddress) == kNoAddress) {
    UndefinedBehaviour("an access through a number that is in no buffer on a driver");
  }
  if (pointer.doubts & kOutOfBounds) ReportBadPointer(pointer, 0, self);
  if (pointer.doubts & kInexact) Unsupported("a device address that is computed in this way");
  if (op.literal > kDeviceBufferAlignment && IsDriver(self.stage->machine().state().freedoms)) {
    UndefinedBehaviour(absl::StrCat("a device address that may not be aligned to ", op.literal));
  }
  if (op.literal != 0 && pointer.bits % op.literal != 0) {
    UndefinedBehaviour(absl::StrCat("a device address that is not aligned to ", op.literal));
  }
  if (pointer.doubts == 0) return;
  self.stage->machine().state().took_fragile_branch = true;
  // A driver may have the address of any buffer here.
  for (uint32_t i = 1; IsWrite && i <= self.program->device_buffers; ++i) {
    MakeVariableFragile(i, self);
  }
}

void EmitCheck(Decoder& decoder, Inst pointer, bool is_write, uint32_t alignment) {
  if (!IsDeviceAddress(pointer)) return;
  Instruction op =
      Step(is_write ? RequireAddress<true> : RequireAddress<false>, {}, decoder.ValueOf(pointer));
  op.literal = alignment;
  decoder.Emit(op);
}

// 0 unless the memory operands at `position` give one.
uint32_t AlignmentAt(Inst inst, uint32_t position) {
  return inst.word(position) & static_cast<uint32_t>(spv::MemoryAccessMask::Aligned)
             ? inst.word(position + 1)
             : 0;
}

// We do not follow where a pointer leads once it has left its composite.
void Convert(const Instruction& op, Invocation& self) {
  const Cell& operand = *self[op.in[0]];
  *self[op.result] = Result(operand.bits & Mask(op.result.width),
                            BitDoubts(operand.doubts) | FragileIf(operand.doubts & kOutOfBounds));
}

}  // namespace

void EmitAddressChecks(Decoder& decoder, Inst inst) {
  const Inst first = inst.operand(0);
  if (inst.Is(Op::OpLoad)) {
    EmitCheck(decoder, first, false, AlignmentAt(inst, at::OpLoad::kMemoryAccess));
  } else if (inst.Is(Op::OpStore)) {
    EmitCheck(decoder, first, true, AlignmentAt(inst, at::OpStore::kMemoryAccess));
  } else if (inst.Is(Op::OpCooperativeMatrixLoadKHR)) {
    EmitCheck(decoder, first, false,
              AlignmentAt(inst, at::OpCooperativeMatrixLoadKHR::kStride + 1));
  } else if (inst.Is(Op::OpCooperativeMatrixStoreKHR)) {
    EmitCheck(decoder, first, true,
              AlignmentAt(inst, at::OpCooperativeMatrixStoreKHR::kStride + 1));
  } else if (inst.Is(Op::OpCopyMemory)) {
    EmitCheck(decoder, first, true, 0);
    EmitCheck(decoder, inst.operand(at::OpCopyMemory::kSource), false, 0);
  } else if (ClassOf(inst.opcode()) == OpcodeClass::kAtomic) {
    EmitCheck(decoder, first, !inst.Is(Op::OpAtomicLoad), 0);
  } else if (inst.Is(Op::OpExtInst)) {
    // Modf and Frexp write through their second operand.
    EmitCheck(decoder, inst.operand(at::OpExtInst::kOperand1 + 1), true, 0);
  } else if ((inst.Is(Op::OpArrayLength) && IsDeviceAddress(first)) ||
             (inst.Is(Op::OpUntypedArrayLengthKHR) &&
              IsDeviceAddress(inst.operand(at::OpUntypedArrayLengthKHR::kPointer)))) {
    Unsupported("the length of an array behind a device address");
  }
}

Handler DecodeDeviceAddress(Decoder&, const Operation& operation, Instruction&) {
  const bool converts =
      (operation.opcode == Op::OpConvertUToPtr && IsDeviceAddress(operation.inst)) ||
      (operation.opcode == Op::OpConvertPtrToU && IsDeviceAddress(operation.operand(0)));
  return converts ? Convert : nullptr;
}

}  // namespace morph::interpreter
