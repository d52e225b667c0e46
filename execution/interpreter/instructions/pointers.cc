// Access chains, and the other instructions that compute with pointers.

#include "execution/interpreter/instructions/pointers.h"

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/instructions/families.h"

namespace morph::interpreter {
namespace {

using spv::StorageClass;

constexpr int64_t kMaxOffset = std::numeric_limits<int32_t>::max();

[[gnu::noinline]] void NoteDoubtfulIndex(const Instruction& op, const Invocation& self) {
  Cell& pointer = *self[op.result];
  if (pointer.doubts & kFragile) self.stage->machine().state().took_fragile_branch = true;
  for (const Index& step : op.details.In(self.program->indices)) {
    pointer = WithOrigin(pointer, OriginOf(*self[step.value]));
  }
}

// The literal is the sum of the offsets that were known before the run. Most chains have one index
// that was not, into an array.
template <bool HasOneElement>
void AccessChain(const Instruction& op, Invocation& self) {
  const Cell& base = *self[op.in[0]];
  uint32_t variable = VariableOf(base);
  auto offset = static_cast<int64_t>(OffsetOf(base) + op.literal);
  Doubts doubts = base.doubts;
  const Range steps = {op.details.first, HasOneElement ? 1 : op.details.size};
  for (const Index& step : steps.In(self.program->indices)) {
    const Index::Kind kind = HasOneElement ? Index::Kind::kElement : step.kind;
    const Int operand(*self[step.value], step.value.width);
    const int64_t index = operand.s();
    doubts |= operand.doubts;
    const bool is_descriptor = kind == Index::Kind::kDescriptor;
    const int64_t end = is_descriptor ? self.program->variables[variable].elements : step.length;
    const int64_t start = kind == Index::Kind::kSigned ? -kMaxOffset : 0;
    if (index < start || index >= end ||
        __builtin_add_overflow(offset, index * step.stride, &offset)) {
      doubts |= kOutOfBounds;
    } else if (is_descriptor) {
      variable += index;
    }
  }
  if (offset < 0 || offset > kMaxOffset) doubts |= kOutOfBounds;
  *self[op.result] = {PointerBits(variable, static_cast<uint32_t>(offset)), 0, doubts};
  if (ValueDoubts(doubts) != 0) [[unlikely]] {
    NoteDoubtfulIndex(op, self);
  }
}

// The distance between the parts of a composite other than a struct, as offsets count it.
uint32_t StrideOf(const Types& types, Type composite, Addressing addressing, MatrixLayout matrix) {
  if (addressing == Addressing::kExplicitLayout) return types.Stride(composite, matrix);
  const uint32_t cells = types[Types::Part(composite, 0)].cells;
  return addressing == Addressing::kWorkgroupCells ? cells * kBytesPerWorkgroupCell : cells;
}

uint32_t ElementStride(const Types& types, Inst pointer, Type pointee, Addressing addressing) {
  if (addressing == Addressing::kWorkgroupCells)
    return types[pointee].cells * kBytesPerWorkgroupCell;
  const uint32_t stride = types[pointer.type()].array_stride;
  if (addressing != Addressing::kExplicitLayout || stride == 0) {
    Unsupported("pointer arithmetic with no ArrayStride");
  }
  return stride;
}

Handler DecodeAccessChain(Decoder& decoder, const Operation& operation, Instruction& op,
                          bool is_untyped, bool has_element) {
  const Types& types = decoder.types();
  uint32_t position = is_untyped ? at::OpUntypedAccessChainKHR::kBase : at::OpAccessChain::kBase;
  const Inst base = operation.operand(position++);
  Type type = is_untyped ? operation.operand(at::OpUntypedAccessChainKHR::kBaseType).AsType()
                         : base.type().pointee();
  const Addressing addressing = AddressingOf(base, decoder.program());
  const StorageClass storage = base.type().storage_class();
  MatrixLayout matrix = is_untyped ? MatrixLayout{} : decoder.MatrixLayoutAt(base);
  op.in[0] = decoder.ValueOf(base);

  std::vector<Index> indices;
  if (has_element) {
    const Inst element = operation.operand(position++);
    if (decoder.ConstantBits(element) != 0) {
      if (types[type].is_block && storage != StorageClass::PhysicalStorageBuffer) {
        Unsupported("pointer arithmetic over blocks");
      }
      indices.push_back({decoder.ValueOf(element), Index::Kind::kSigned, kMaxOffset,
                         ElementStride(types, base, type, addressing)});
    }
  }
  for (; position < operation.word_count(); ++position) {
    const Inst index = operation.operand(position);
    const std::optional<uint64_t> known = decoder.ConstantBits(index);
    const Shape& shape = types[type];
    if (type.is_struct()) {
      const Member& member = shape.members[known.value_or(0)];
      matrix = addressing == Addressing::kExplicitLayout ? member.matrix : MatrixLayout{};
      op.literal += addressing == Addressing::kExplicitLayout ? member.offset
                    : addressing == Addressing::kRegisters
                        ? member.first_cell
                        : member.first_cell * kBytesPerWorkgroupCell;
    } else if (addressing == Addressing::kDescriptors ||
               (shape.is_block &&
                (storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer))) {
      indices.push_back({decoder.ValueOf(index), Index::Kind::kDescriptor, 0, 0});
    } else if (const uint32_t stride = StrideOf(types, type, addressing, matrix);
               known && *known < shape.length && *known * stride <= kMaxOffset) {
      op.literal += *known * stride;
    } else {
      const uint32_t length = type.Is(Op::OpTypeRuntimeArray) ? kMaxOffset : shape.length;
      indices.push_back({decoder.ValueOf(index), Index::Kind::kElement, length, stride});
    }
    type = Types::Part(type, known.value_or(0));
  }
  decoder.MatrixLayoutAt(operation.inst) = matrix;
  // Constant indices into a variable give a constant.
  if (indices.empty() && base.IsVariable() && op.literal <= kMaxOffset) {
    std::vector<Cell>& registers = decoder.program().registers;
    registers[op.result.slot] = {registers[op.in[0].slot].bits + op.literal};
    return IsDoneInDecoding;
  }
  op.details = Append(decoder.program().indices, indices);
  const bool has_one_element = indices.size() == 1 && indices[0].kind == Index::Kind::kElement;
  return has_one_element ? kInLockstep<AccessChain<true>> : kInLockstep<AccessChain<false>>;
}

// The details hold the array's offset and stride.
void ArrayLength(const Instruction& op, Invocation& self) {
  const Cell& pointer = *self[op.in[0]];
  const uint64_t size = BindingAt(pointer, 0, self).size;
  const uint64_t start = uint64_t{OffsetOf(pointer)} + op.details.first;
  *self[op.result] = Result(size > start ? (size - start) / op.details.size : 0, pointer.doubts);
}

Handler DecodeArrayLength(Decoder& decoder, Inst pointer, Type block, uint32_t member,
                          Instruction& op) {
  AddressingOf(pointer, decoder.program());
  op.in[0] = decoder.ValueOf(pointer);
  op.details = {decoder.types()[block].members[member].offset,
                decoder.types().Stride(Types::Part(block, member), {})};
  return kInLockstep<ArrayLength>;
}

Doubts PointerDoubts(const Cell& a, const Cell& b) {
  const Doubts doubts = a.doubts | b.doubts;
  return BitDoubts(doubts) | PoisonIf(doubts & kOutOfBounds);
}

template <bool IsEqual>
void ComparePointers(const Instruction& op, Invocation& self) {
  const Cell& a = *self[op.in[0]];
  const Cell& b = *self[op.in[1]];
  const Memory* memory = self.stage->binding(VariableOf(a)).memory;
  // Two descriptors of one buffer may or may not give it one address.
  const bool may_alias = VariableOf(a) != VariableOf(b) && memory != nullptr &&
                         memory == self.stage->binding(VariableOf(b)).memory;
  *self[op.result] =
      Result((a.bits == b.bits) == IsEqual, PointerDoubts(a, b) | FragileIf(may_alias));
}

// The literal is the stride.
void PtrDiff(const Instruction& op, Invocation& self) {
  const Cell& a = *self[op.in[0]];
  const Cell& b = *self[op.in[1]];
  const int64_t distance = int64_t{OffsetOf(a)} - OffsetOf(b);
  *self[op.result] = Result(distance / static_cast<int64_t>(op.literal) & Mask(op.result.width),
                            PointerDoubts(a, b) | PoisonIf(VariableOf(a) != VariableOf(b)));
}

}  // namespace

Addressing AddressingOf(Inst pointer, const Program& program) {
  const StorageClass storage = pointer.type().storage_class();
  if (program.IsInRegisters(storage)) return Addressing::kRegisters;
  switch (storage) {
    case StorageClass::Workgroup:
      return program.has_workgroup_blocks ? Addressing::kExplicitLayout
                                          : Addressing::kWorkgroupCells;
    case StorageClass::Output:
    case StorageClass::TaskPayloadWorkgroupEXT:
      return Addressing::kWorkgroupCells;
    case StorageClass::PhysicalStorageBuffer:
    case StorageClass::ShaderRecordBufferKHR:
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer:
    case StorageClass::PushConstant:
    case StorageClass::Image:
      return Addressing::kExplicitLayout;
    case StorageClass::UniformConstant:
      return Addressing::kDescriptors;
    default:
      Unsupported(absl::StrCat("the storage class ", spv::StorageClassToString(storage)));
  }
}

void ReportBadPointer(const Cell& pointer, uint64_t extent, const Invocation& self) {
  if (pointer.doubts & kUndefined) UndefinedValueDecides("an address", pointer);
  if (VariableOf(pointer) == 0) UndefinedBehaviour("an access through a null pointer");
  const std::string name = DescribeVariable(*self.program, VariableOf(pointer));
  const StorageClass storage = self.program->variables[VariableOf(pointer)].storage;
  if ((pointer.doubts & kOutOfBounds) || self.program->IsInRegisters(storage)) {
    UndefinedBehaviour(absl::StrCat("an out-of-bounds index into ", name));
  }
  const Binding& binding = self.stage->binding(VariableOf(pointer));
  if (binding.memory == nullptr && storage == StorageClass::ShaderRecordBufferKHR) {
    Unsupported("a shader record that the case does not give");
  }
  if (binding.memory == nullptr) BadCase(absl::StrCat("nothing that suits it is bound to ", name));
  const uint64_t end = OffsetOf(pointer) + extent;
  throw Halt{.kind = Outcome::Kind::kUndefinedBehaviour,
             .message = absl::StrCat("an out-of-bounds access to bytes ", OffsetOf(pointer), " to ",
                                     end - 1, " of ", name, ", which has ", binding.size),
             .overrun = Overrun{binding.memory->index(), end}};
}

Handler DecodePointer(Decoder& decoder, const Operation& operation, Instruction& op) {
  switch (operation.opcode) {
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
      return DecodeAccessChain(decoder, operation, op, /*is_untyped=*/false, /*has_element=*/false);
    case Op::OpPtrAccessChain:
    case Op::OpInBoundsPtrAccessChain:
      return DecodeAccessChain(decoder, operation, op, /*is_untyped=*/false, /*has_element=*/true);
    case Op::OpUntypedAccessChainKHR:
    case Op::OpUntypedInBoundsAccessChainKHR:
      return DecodeAccessChain(decoder, operation, op, /*is_untyped=*/true, /*has_element=*/false);
    case Op::OpUntypedPtrAccessChainKHR:
    case Op::OpUntypedInBoundsPtrAccessChainKHR:
      return DecodeAccessChain(decoder, operation, op, /*is_untyped=*/true, /*has_element=*/true);
    case Op::OpArrayLength: {
      const Inst pointer = operation.operand(at::OpArrayLength::kStructure);
      return DecodeArrayLength(decoder, pointer, pointer.type().pointee(),
                               operation.word(at::OpArrayLength::kArrayMember), op);
    }
    case Op::OpUntypedArrayLengthKHR:
      return DecodeArrayLength(decoder, operation.operand(at::OpUntypedArrayLengthKHR::kPointer),
                               operation.operand(at::OpUntypedArrayLengthKHR::kStructure).AsType(),
                               operation.word(at::OpUntypedArrayLengthKHR::kArrayMember), op);
    case Op::OpPtrEqual:
    case Op::OpPtrNotEqual:
      AddressingOf(operation.operand(0), decoder.program());
      if (IsDeviceAddress(operation.operand(0)))
        Unsupported("comparing device addresses as pointers");
      return operation.opcode == Op::OpPtrEqual ? kInLockstep<ComparePointers<true>>
                                                : kInLockstep<ComparePointers<false>>;
    case Op::OpPtrDiff: {
      const Inst pointer = operation.operand(0);
      op.literal = ElementStride(decoder.types(), pointer, pointer.type().pointee(),
                                 AddressingOf(pointer, decoder.program()));
      return op.literal != 0 ? PtrDiff : nullptr;
    }
    default:
      return nullptr;
  }
}

}  // namespace morph::interpreter
