// Variables, loads and stores.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "execution/interpreter/fragile_region.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/instructions/pointers.h"

namespace morph::interpreter {
namespace {

// A function's variables start afresh at every call.
void StartVariable(const Instruction& op, Invocation& self) {
  self.Initialize(self.program->variables[op.literal]);
}

void StartVariableInWave(const Instruction& op, const Wave& wave) {
  const Variable variable = wave.lanes[0]->program->variables[op.literal];
  for (const Invocation* lane : wave.lanes) lane->Initialize(variable);
}

// A traced run must see the load, and yet count the same steps as one that leaves it out.
void CopyForTracing(const Instruction& op, Invocation& self) {
  std::copy_n(self[op.in[0]], op.result.count, self[op.result]);
  self.budget->TakeBackStep();
}

void LoadRegisters(const Instruction& op, Invocation& self) {
  const Cell& pointer = *self[op.in[0]];
  self.Copy(op.result.slot, SlotAt(pointer, op.result.count, self), op.result.count);
  if (pointer.doubts != 0) self.AddDoubts(op.result, kFragile);
}

void StoreRegisters(const Instruction& op, Invocation& self) {
  const Cell& pointer = *self[op.in[0]];
  self.Copy(SlotAt(pointer, op.in[1].count, self), op.in[1].slot, op.in[1].count);
  if (pointer.doubts != 0) MakeVariableFragile(VariableOf(pointer), self);
}

bool StoresScalar(const Instruction& op) { return op.in[1].count == 1; }

// For these two, the details are the fields and the literal is where the last of them ends.
template <bool IsPrivate>
void LoadMemory(const Instruction& op, Invocation& self) {
  const Cell& pointer = *self[op.in[0]];
  const Binding& binding = BindingAt(pointer, op.literal, self);
  Cell* result = self[op.result];
  for (const Field& field : op.details.In(self.program->fields)) {
    const uint32_t offset = binding.offset + OffsetOf(pointer) + field.offset;
    *result++ =
        WithDoubts(ReadAs(self, *binding.memory, offset, field.size, IsPrivate), pointer.doubts);
  }
  if (op.details.size > 4) self.budget->Work(op.details.size);
}

template <bool IsPrivate>
void StoreMemory(const Instruction& op, Invocation& self) {
  if (self.is_helper) return;
  const Cell& pointer = *self[op.in[0]];
  const Binding& binding = BindingAt(pointer, op.literal, self);
  const Cell* object = self[op.in[1]];
  for (const Field& field : op.details.In(self.program->fields)) {
    binding.memory->Store(binding.offset + OffsetOf(pointer) + field.offset, field.size, *object++,
                          IsPrivate ? self.agent.Private() : self.agent);
  }
  self.unfenced |= 1 << binding.memory->kind();
  if (pointer.doubts != 0) MakeVariableFragile(VariableOf(pointer), self);
  if (op.details.size > 4) self.budget->Work(op.details.size);
}

// The literal is the number of cells for each descriptor. A combined image sampler has two.
void LoadDescriptors(const Instruction& op, Invocation& self) {
  const Cell& pointer = *self[op.in[0]];
  if ((pointer.doubts & ~kFragile) || VariableOf(pointer) == 0) ReportBadPointer(pointer, 0, self);
  for (uint32_t i = 0; i < op.result.count; ++i) {
    self[op.result][i] = {PointerBits(VariableOf(pointer) + i / op.literal), 0, pointer.doubts};
  }
  self.budget->Work(op.result.count);
}

void LayOut(Decoder& decoder, Inst pointer, Type type, Instruction& op) {
  Program& program = decoder.program();
  std::vector<Field> fields;
  if (AddressingOf(pointer, program) == Addressing::kExplicitLayout) {
    decoder.types().LayOut(type, decoder.MatrixLayoutAt(pointer), 0, fields);
    for (const Field& field : fields) {
      program.smallest_scalar = std::min(program.smallest_scalar, field.size);
    }
  } else {
    std::vector<Value> scalars;
    decoder.types().Flatten(type, 0, scalars);
    for (const Value& scalar : scalars) {
      fields.push_back({scalar.slot * kBytesPerWorkgroupCell, (scalar.width + 7u) / 8});
    }
  }
  for (const Field& field : fields) {
    op.literal = std::max(op.literal, uint64_t{field.offset} + field.size);
  }
  decoder.budget().Allocate(fields.size() * sizeof(Field));
  op.details = Append(program.fields, fields);
}

const Variable& VariableAt(Decoder& decoder, const Value& pointer) {
  return decoder.program().variables[VariableOf(decoder.program().registers[pointer.slot])];
}

// `operands` is the instruction's mask of memory operands.
bool IsPrivate(const Decoder& decoder, uint32_t operands) {
  return decoder.has_private_accesses() &&
         !(operands & static_cast<uint32_t>(spv::MemoryAccessMask::NonPrivatePointer));
}

Handler DecodeLoad(Decoder& decoder, Inst pointer, Type type, uint32_t operands, Instruction& op) {
  op.in[0] = decoder.ValueOf(pointer);
  switch (AddressingOf(pointer, decoder.program())) {
    case Addressing::kRegisters:
      if (!pointer.Is(Op::OpVariable)) return kInLockstep<LoadRegisters, GivesScalar>;
      op.in[0].slot = VariableAt(decoder, op.in[0]).slot;
      return kCopyObject;
    case Addressing::kDescriptors:
      op.literal = decoder.types()[type.is_composite() ? Types::Part(type, 0) : type].cells;
      return kInLockstep<LoadDescriptors>;
    default:
      if (decoder.types()[type].is_block && !type.is_struct()) {
        Unsupported("loading a whole array of blocks");
      }
      LayOut(decoder, pointer, type, op);
      return IsPrivate(decoder, operands) ? kInLockstep<LoadMemory<true>>
                                          : kInLockstep<LoadMemory<false>, HasOneDetail>;
  }
}

Handler DecodeStore(Decoder& decoder, Inst pointer, Type type, Value object, uint32_t operands,
                    Instruction& op) {
  object = WithStoredAddresses(decoder, pointer, type, RelaxedCopy(decoder, pointer, type, object));
  op.in[0] = decoder.ValueOf(pointer);
  op.in[1] = object;
  if (AddressingOf(pointer, decoder.program()) != Addressing::kRegisters) {
    if (decoder.types()[type].is_block && !type.is_struct()) {
      Unsupported("storing a whole array of blocks");
    }
    LayOut(decoder, pointer, type, op);
    return IsPrivate(decoder, operands) ? kInLockstep<StoreMemory<true>>
                                        : kInLockstep<StoreMemory<false>>;
  }
  if (!pointer.Is(Op::OpVariable)) return kInLockstep<StoreRegisters, StoresScalar>;
  op.result = {VariableAt(decoder, op.in[0]).slot, object.count};
  op.in[0] = object;
  return kCopyObject;
}

Handler DecodeCopyMemory(Decoder& decoder, const Operation& operation, Instruction& op) {
  const Inst target = operation.operand(at::OpCopyMemory::kTarget);
  const Inst source = operation.operand(at::OpCopyMemory::kSource);
  const Type source_type =
      source.type().pointee() ? source.type().pointee() : target.type().pointee();
  const Type target_type = target.type().pointee() ? target.type().pointee() : source_type;
  // A second mask is the source's. Three bits of the first have a word of their own.
  constexpr uint32_t kFirstMask = at::OpCopyMemory::kSource + 1;
  using Access = spv::MemoryAccessMask;
  const uint32_t target_operands = operation.word(kFirstMask);
  const uint32_t second_mask =
      kFirstMask + 1 +
      std::popcount(target_operands &
                    static_cast<uint32_t>(Access::Aligned | Access::MakePointerAvailable |
                                          Access::MakePointerVisible));
  Instruction load = Step(nullptr, decoder.Temporary(source_type));
  load.run = DecodeLoad(
      decoder, source, source_type,
      second_mask < operation.word_count() ? operation.word(second_mask) : target_operands, load);
  decoder.Emit(load);
  EmitLoadedAddresses(decoder, source, source_type, load.result);
  return DecodeStore(decoder, target, target_type,
                     RelaxedCopy(decoder, source, source_type, load.result), target_operands, op);
}

}  // namespace

Value EmitLoad(Decoder& decoder, Inst pointer, Type type) {
  Instruction load = Step(nullptr, decoder.Temporary(type));
  load.run = DecodeLoad(decoder, pointer, type, 0, load);
  decoder.Emit(load);
  return load.result;
}

void EmitStore(Decoder& decoder, Inst pointer, Type type, Value object) {
  Instruction store;
  store.run = DecodeStore(decoder, pointer, type, object, 0, store);
  decoder.Emit(store);
}

Handler DecodeMemoryAccess(Decoder& decoder, const Operation& operation, Instruction& op) {
  const Inst pointer = operation.operand(at::OpLoad::kPointer);
  switch (operation.opcode) {
    case Op::OpVariable:
    case Op::OpUntypedVariableKHR:
      op.literal = VariableOf(decoder.program().registers[op.result.slot]);
      return {StartVariable, StartVariableInWave};
    case Op::OpLoad: {
      const Handler load = DecodeLoad(decoder, pointer, operation.inst.type(),
                                      operation.word(at::OpLoad::kMemoryAccess), op);
      if (load != kCopyObject || decoder.has_relaxed_precision() ||
          !CanReadInPlace(operation.inst)) {
        return load;
      }
      if (decoder.is_traced()) return CopyForTracing;
      decoder.program().values[operation.inst.id()].slot = op.in[0].slot;
      return IsDoneInDecoding;
    }
    case Op::OpStore: {
      const Type pointee = pointer.type().pointee();
      const Inst object = operation.operand(at::OpStore::kObject);
      return DecodeStore(decoder, pointer, pointee ? pointee : object.type(),
                         AsChosen(decoder, operation.inst, object),
                         operation.word(at::OpStore::kMemoryAccess), op);
    }
    case Op::OpCopyMemory:
      return DecodeCopyMemory(decoder, operation, op);
    default:
      break;
  }
  // A pixel has one sample, at its centre.
  if (operation.function == GLSLstd450InterpolateAtCentroid) {
    return DecodeLoad(decoder, pointer, operation.inst.type(), 0, op);
  }
  return nullptr;
}

}  // namespace morph::interpreter
