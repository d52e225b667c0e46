// Follows device addresses while they are numbers, when a driver is judged. See address_bits.h.
//
// Each step here comes after an instruction, and amends its result. It relies on what
// execution/device_addresses.h promises of a driver's addresses.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "execution/device_addresses.h"
#include "execution/interpreter/address_bits.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/instructions/pointers.h"

namespace morph::interpreter {
namespace {

using enum AddressMark::Part;

bool IsPlain(const Cell& cell) { return (cell.doubts & ~kFragile) == 0; }

// Whether it is an address, or a half, that certainly lies in its buffer or just past it.
bool IsInside(const Cell& cell) {
  const AddressMark mark = MarkOf(cell);
  return mark.part != kNone && !mark.is_outside && !(cell.doubts & kFragile);
}

bool HasOffset(uint32_t buffer, uint64_t offset, const Invocation& self) {
  return buffer <= self.program->device_buffers && self.stage->binding(buffer).memory != nullptr &&
         offset <= self.stage->binding(buffer).size;
}

Cell AddressIn(uint32_t buffer, uint64_t bits, Doubts doubts, const Invocation& self) {
  const bool is_inside = HasOffset(buffer, bits - PointerBits(buffer), self);
  return Marked(bits, {kWhole, static_cast<uint16_t>(buffer), !is_inside}, doubts);
}

Cell NumberOf(const Cell& pointer, const Invocation& self) {
  if (!IsPlain(pointer) || VariableOf(pointer) > self.program->device_buffers) {
    return WithOrigin(Result(pointer.bits, ValueDoubts(pointer.doubts) | kFragile),
                      OriginOf(pointer));
  }
  // Null, and what is added to it to take a size or an offset.
  if (VariableOf(pointer) == 0) return pointer;
  return WithOrigin(AddressIn(VariableOf(pointer), pointer.bits, pointer.doubts, self),
                    OriginOf(pointer));
}

Cell PointerOf(const Cell& number) {
  const AddressMark mark = MarkOf(number);
  Doubts doubts = ValueDoubts(number.doubts);
  if (mark.part == kWhole) {
    if (mark.buffer != VariableOf(number) && doubts == 0) doubts = kNoAddress;
  } else if (number.doubts == 0) {
    if (VariableOf(number) != 0) doubts = kNoAddress;
  } else if (!(doubts & kUndefined)) {
    doubts |= kInexact;
  }
  return WithOrigin(Result(number.bits, doubts), OriginOf(number));
}

void ToNumber(const Instruction& op, Invocation& self) {
  *self[op.result] = NumberOf(*self[op.in[0]], self);
}

void ToPointer(const Instruction& op, Invocation& self) {
  *self[op.result] = PointerOf(*self[op.in[0]]);
}

// `address` has been moved by a plain number, to `result`.
void Move(const Cell& address, const Cell& distance, Cell& result, const Invocation& self) {
  const AddressMark mark = MarkOf(address);
  if (mark.part == kNone || !IsPlain(distance) || (result.doubts & kUndefined)) return;
  const Doubts doubts = address.doubts | distance.doubts;
  const Origin origin = OriginOf(address) != 0 ? OriginOf(address) : OriginOf(distance);
  if (mark.part == kWhole) {
    result = WithOrigin(AddressIn(mark.buffer, result.bits, doubts, self), origin);
  } else if (!mark.is_outside && (mark.part == kLow ? HasOffset(mark.buffer, result.bits, self)
                                                    : result.bits == address.bits)) {
    result = WithOrigin(Marked(result.bits, mark, doubts), origin);
  }
}

void Add(const Cell& a, const Cell& b, Cell& sum, const Invocation& self) {
  Move(a, b, sum, self);
  Move(b, a, sum, self);
}

void Subtract(const Cell& a, const Cell& b, Cell& difference, const Invocation& self) {
  Move(a, b, difference, self);
  if (IsInside(a) && IsInside(b) && MarkOf(a) == MarkOf(b)) difference = {difference.bits};
}

// Variants join values with 0 in this way.
void Or(const Cell& a, const Cell& b, Cell& result, const Invocation& self) {
  if (b.bits == 0) Move(a, b, result, self);
  if (a.bits == 0) Move(b, a, result, self);
}

// A mask may round an address down, as far as its buffer is aligned.
void And(const Cell& a, const Cell& b, Cell& result, const Invocation& self) {
  const auto round = [&](const Cell& address, const Cell& mask) {
    const AddressMark::Part part = MarkOf(address).part;
    if (part != kHigh && mask.doubts == 0 &&
        (mask.bits | (kDeviceBufferAlignment - 1)) == Mask(part == kWhole ? 64 : 32)) {
      Move(address, mask, result, self);
    }
  };
  round(a, b);
  round(b, a);
}

void CompareOrder(const Cell& a, const Cell& b, Cell& result, const Invocation&) {
  if (IsInside(a) && IsInside(b) && MarkOf(a) == MarkOf(b)) result = {result.bits};
}

void CompareIdentity(const Cell& a, const Cell& b, Cell& result, const Invocation& self) {
  const auto is_known = [](const Cell& cell) {
    return (IsInside(cell) && MarkOf(cell).part == kWhole) || (cell.doubts == 0 && cell.bits == 0);
  };
  if (is_known(a) && is_known(b)) result = {result.bits};
  CompareOrder(a, b, result, self);
}

template <void (*Amend)(const Cell&, const Cell&, Cell&, const Invocation&)>
void AmendEach(const Instruction& op, Invocation& self) {
  for (uint32_t i = 0; i < op.in[0].count; ++i) {
    Amend(self[op.in[0]][i], self[op.in[1]][i], self[op.result][i], self);
  }
}

// No driver's low half carries or borrows on the way between two places in one buffer.
template <void (*Amend)(const Cell&, const Cell&, Cell&, const Invocation&)>
void AmendWithCarry(const Instruction& op, Invocation& self) {
  AmendEach<Amend>(op, self);
  for (uint32_t i = 0; i < op.in[0].count; ++i) {
    const Cell& low = self[op.result][i];
    Cell& carry = self[op.result][op.in[0].count + i];
    if (MarkOf(low).part == kLow && IsInside(low)) carry = {carry.bits};
  }
}

// In the literal.
constexpr uint64_t kFromPointer = 1;
constexpr uint64_t kToPointer = 2;

// Between pointers, 64-bit integers and pairs of 32-bit ones.
void Reinterpret(const Instruction& op, Invocation& self) {
  const Cell* from = self[op.in[0]];
  Cell* to = self[op.result];
  for (size_t i = 0; i < op.result.count * op.result.width / 64; ++i) {
    const Cell whole = op.literal & kFromPointer ? NumberOf(from[i], self)
                       : op.in[0].width == 64    ? from[i]
                                                 : JoinHalves(from[2 * i], from[2 * i + 1]);
    if (op.literal & kToPointer) {
      to[i] = PointerOf(whole);
    } else if (MarkOf(whole).part != kWhole) {
      if (op.literal & kFromPointer) self.AddDoubts(op.result, ValueDoubts(whole.doubts));
    } else if (op.result.width == 64) {
      to[i] = whole;
    } else {
      std::ranges::copy(HalvesOf(whole), to + 2 * i);
    }
  }
}

// Between any other types.
void LoseAddresses(const Instruction& op, Invocation& self) {
  const bool had_address =
      (op.literal & kFromPointer) && NumberOf(*self[op.in[0]], self).doubts != 0;
  for (Cell& cell : absl::MakeSpan(self[op.result], op.result.count)) {
    if (op.literal & kToPointer) {
      cell = PointerOf(cell);
    } else if (had_address || (cell.doubts & kAddressBits)) {
      cell = Result(cell.bits, ValueDoubts(cell.doubts) | kFragile);
    }
  }
}

Handler AmendmentOfCast(Inst cast, Instruction& op) {
  op.literal = (IsDeviceAddress(cast.operand(0)) ? kFromPointer : 0) |
               (IsDeviceAddress(cast) ? kToPointer : 0);
  if (op.literal == (kFromPointer | kToPointer)) return nullptr;
  const bool is_whole = op.in[0].count * op.in[0].width == op.result.count * op.result.width;
  if (op.result.is_float || !is_whole || std::min(op.in[0].width, op.result.width) < 32) {
    return LoseAddresses;
  }
  return op.literal != 0 || op.in[0].width != op.result.width ? Reinterpret : nullptr;
}

Handler AmendmentOf(Inst inst, Instruction& op) {
  switch (inst.opcode()) {
    case Op::OpConvertPtrToU:
    case Op::OpConvertUToPtr:
    case Op::OpBitcast:
      return op.result.count <= 4 ? AmendmentOfCast(inst, op) : nullptr;
    case Op::OpIAdd:
      return AmendEach<Add>;
    case Op::OpISub:
      return AmendEach<Subtract>;
    case Op::OpIAddCarry:
      return AmendWithCarry<Add>;
    case Op::OpISubBorrow:
      return AmendWithCarry<Subtract>;
    case Op::OpBitwiseAnd:
      return AmendEach<And>;
    case Op::OpBitwiseOr:
    case Op::OpBitwiseXor:
      return AmendEach<Or>;
    case Op::OpIEqual:
    case Op::OpINotEqual:
      return AmendEach<CompareIdentity>;
    case Op::OpULessThan:
    case Op::OpULessThanEqual:
    case Op::OpUGreaterThan:
    case Op::OpUGreaterThanEqual:
      return AmendEach<CompareOrder>;
    default:
      return nullptr;
  }
}

void FindPointers(const Types& types, Type type, uint32_t cell, std::vector<uint32_t>& cells) {
  if (type.storage_class() == spv::StorageClass::PhysicalStorageBuffer) cells.push_back(cell);
  for (uint32_t i = 0; type.is_composite() && i < types[type].length; ++i) {
    const size_t before = cells.size();
    FindPointers(types, Types::Part(type, i), cell + types.FirstCell(type, i), cells);
    if (!type.is_struct() && cells.size() == before) break;
  }
}

bool FollowsAddresses(Decoder& decoder) {
  const Program& program = decoder.program();
  return IsDriver(decoder.freedoms()) &&
         (program.device_buffers != 0 ||
          program.module->Has(spv::Capability::PhysicalStorageBufferAddresses));
}

// The cells of `type` that are pointers, if they are numbers where `place` points.
std::vector<uint32_t> PointersInBuffer(Decoder& decoder, Inst place, Type type) {
  std::vector<uint32_t> cells;
  if (FollowsAddresses(decoder) &&
      AddressingOf(place, decoder.program()) == Addressing::kExplicitLayout) {
    FindPointers(decoder.types(), type, 0, cells);
  }
  decoder.budget().Allocate(cells.size() * sizeof(Instruction));
  return cells;
}

}  // namespace

void EmitLoadedAddresses(Decoder& decoder, Inst pointer, Type type, Value loaded) {
  for (uint32_t cell : PointersInBuffer(decoder, pointer, type)) {
    const Value place = {loaded.slot + cell, 1, 64};
    decoder.Emit(Step(ToPointer, place, place));
  }
}

Value WithStoredAddresses(Decoder& decoder, Inst pointer, Type type, Value object) {
  const std::vector<uint32_t> cells = PointersInBuffer(decoder, pointer, type);
  if (cells.empty()) return object;
  const Value copy = decoder.Temporary(type);
  decoder.Emit(Step(kCopyObject, copy, object));
  for (uint32_t cell : cells) {
    const Value place = {copy.slot + cell, 1, 64};
    decoder.Emit(Step(ToNumber, place, place));
  }
  return copy;
}

void EmitAddressArithmetic(Decoder& decoder, Inst inst, const Instruction& op) {
  if (!FollowsAddresses(decoder)) return;
  if (inst.Is(Op::OpLoad)) {
    return EmitLoadedAddresses(decoder, inst.operand(at::OpLoad::kPointer), inst.type(), op.result);
  }
  if (inst.type().Is(Op::OpTypeCooperativeMatrixKHR)) return;
  Instruction amendment = Step(nullptr, op.result);
  amendment.in = op.in;
  amendment.run = AmendmentOf(inst, amendment);
  if (amendment.run != nullptr) decoder.Emit(amendment);
}

}  // namespace morph::interpreter
