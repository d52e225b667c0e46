// Arithmetic, bit and relational instructions on integers, and the logical instructions.

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/ir/decorations.h"
#include "execution/interpreter/instructions/componentwise.h"
#include "execution/interpreter/instructions/families.h"

namespace morph::interpreter {
namespace {

using Wide = __int128;
using UnsignedWide = unsigned __int128;

constexpr uint64_t kOnes = ~uint64_t{0};

// An operand that settles the result clears the doubts about the other.
Cell Settled(uint64_t bits, Int a, Int b, uint64_t absorbing) {
  const bool is_settled = a.IsCertainly(absorbing) || b.IsCertainly(absorbing);
  return Result(bits, is_settled ? 0 : a.doubts | b.doubts);
}

Cell And(Int a, Int b) { return Settled(a.u & b.u, a, b, 0); }
Cell Or(Int a, Int b) { return Settled(a.u | b.u, a, b, kOnes); }
Cell Multiply(Int a, Int b) { return Settled(a.u * b.u, a, b, 0); }

// Whether there is a quotient to compute. An undefined operand only makes the result undefined.
bool CanDivide(Int a, Int b, bool is_signed) {
  if (b.doubts & kUndefined) return false;
  if (b.u == 0) UndefinedBehaviour("division by zero");
  if (a.doubts & kUndefined) return false;
  if (is_signed && b.s() == -1 && a.u == uint64_t{1} << (a.width - 1)) {
    UndefinedBehaviour("overflow in signed division");
  }
  return true;
}

Cell UDiv(Int a, Int b) {
  return CanDivide(a, b, false) ? Result(a.u / b.u, a.doubts | b.doubts) : kUndefinedCell;
}
Cell UMod(Int a, Int b) {
  return CanDivide(a, b, false) ? Result(a.u % b.u, a.doubts | b.doubts) : kUndefinedCell;
}
Cell SDiv(Int a, Int b) {
  return CanDivide(a, b, true) ? Result(a.s() / b.s(), a.doubts | b.doubts) : kUndefinedCell;
}

// Vulkan leaves negative operands to the driver, unless it has maintenance8.
Cell SRem(Int a, Int b) {
  if (!CanDivide(a, b, true)) return kUndefinedCell;
  return Result(a.s() % b.s(), a.doubts | b.doubts | FragileIf(a.s() < 0 || b.s() < 0));
}

Cell SMod(Int a, Int b) {
  Cell remainder = SRem(a, b);
  if (remainder.bits != 0 && (a.s() < 0) != (b.s() < 0)) remainder.bits += b.u;
  return remainder;
}

Cell Shifted(uint64_t bits, Int base, Int shift) {
  return shift.u < base.width ? Result(bits, base.doubts | shift.doubts) : kUndefinedCell;
}
Cell ShiftLeft(Int a, Int n) { return Shifted(a.u << n.u % 64, a, n); }
Cell ShiftRightLogical(Int a, Int n) { return Shifted(a.u >> n.u % 64, a, n); }
Cell ShiftRightArithmetic(Int a, Int n) { return Shifted(a.s() >> n.u % 64, a, n); }

int64_t HighestBit(uint64_t bits) { return 63 - std::countl_zero(bits); }

Cell UClamp(Int x, Int low, Int high) {
  return Result(std::min(std::max(x.u, low.u), high.u),
                x.doubts | low.doubts | high.doubts | UndefinedIf(low.u > high.u));
}
Cell SClamp(Int x, Int low, Int high) {
  return Result(std::min(std::max(x.s(), low.s()), high.s()),
                x.doubts | low.doubts | high.doubts | UndefinedIf(low.s() > high.s()));
}

Int Component(const Value& value, uint32_t index, const Invocation& self) {
  return {self[value][index], value.width};
}

// The low halves of the results, and then the high halves.
template <auto Function>
void Extended(const Instruction& op, Invocation& self) {
  const uint32_t count = op.in[0].count;
  for (uint32_t i = 0; i < count; ++i) {
    const Int a = Component(op.in[0], i, self);
    const Int b = Component(op.in[1], i, self);
    const auto wide = static_cast<UnsignedWide>(Function(a, b));
    self[op.result][i] = Result(wide & Mask(a.width), a.doubts | b.doubts);
    self[op.result][count + i] = Result(wide >> a.width & Mask(a.width), a.doubts | b.doubts);
  }
}

UnsignedWide SubtractWithBorrow(Int a, Int b) {
  return static_cast<UnsignedWide>(a.u < b.u) << a.width | ((a.u - b.u) & Mask(a.width));
}

template <Op Opcode>
void BitField(const Instruction& op, Invocation& self) {
  constexpr bool kInserts = Opcode == Op::OpBitFieldInsert;
  const Int offset = Component(op.in[kInserts ? 2 : 1], 0, self);
  const Int count = Component(op.in[kInserts ? 3 : 2], 0, self);
  const uint32_t width = op.result.width;
  if (offset.u > width || count.u > width - offset.u) return self.Fill(op.result, kUndefinedCell);
  const uint64_t field = count.u == 0 ? 0 : Mask(count.u) << offset.u;
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Int base = Component(op.in[0], i, self);
    Cell result = Result(0, base.doubts | offset.doubts | count.doubts);
    if constexpr (kInserts) {
      const Int insert = Component(op.in[1], i, self);
      result.bits = (base.u & ~field) | (insert.u << offset.u % 64 & field);
      result.doubts |= insert.doubts;
    } else if (count.u != 0) {
      result.bits = (base.u & field) >> offset.u;
      if (Opcode == Op::OpBitFieldSExtract) {
        result.bits = SignExtend(result.bits, count.u) & Mask(width);
      }
    }
    self[op.result][i] = result;
  }
}

template <Cell (*Combine)(Int, Int)>
void Fold(const Instruction& op, Invocation& self) {
  Cell result = *self[op.in[0]];
  for (uint32_t i = 1; i < op.in[0].count; ++i) {
    result = Combine({result, 1}, Component(op.in[0], i, self));
  }
  *self[op.result] = result;
}

// A scalar operand holds four bytes. There is an accumulator if the sum saturates.
template <bool IsFirstSigned, bool IsSecondSigned>
void DotProduct(const Instruction& op, Invocation& self) {
  const bool is_packed = op.in[0].count == 1;
  Doubts doubts = 0;
  const auto factor = [&](const Value& vector, uint32_t i, bool is_signed) -> Wide {
    Int x = Component(vector, is_packed ? 0 : i, self);
    doubts |= x.doubts;
    if (is_packed) x = {{x.u >> 8 * i & 0xFF}, 8};
    return is_signed ? Wide{x.s()} : Wide{x.u};
  };
  const uint32_t width = op.result.width;
  const Wide highest = Mask(IsFirstSigned ? width - 1 : width);
  const Wide lowest = IsFirstSigned ? -highest - 1 : 0;
  Wide sum = 0;
  bool overflows = false;
  for (uint32_t i = 0; i < (is_packed ? 4 : op.in[0].count); ++i) {
    Wide product = 0;
    overflows |= __builtin_mul_overflow(factor(op.in[0], i, IsFirstSigned),
                                        factor(op.in[1], i, IsSecondSigned), &product);
    overflows |= __builtin_add_overflow(sum, product, &sum);
    overflows |= std::min(product, sum) < lowest || std::max(product, sum) > highest;
  }
  if (op.in[2].count != 0) {
    if (overflows) return self.Fill(op.result, kUndefinedCell);
    const Int accumulator = Component(op.in[2], 0, self);
    sum += IsFirstSigned ? Wide{accumulator.s()} : Wide{accumulator.u};
    sum = std::clamp(sum, lowest, highest);
    doubts |= accumulator.doubts;
  }
  *self[op.result] = Result(static_cast<uint64_t>(sum) & Mask(width), doubts);
}

// clang-format off
Handler CoreHandler(Op opcode) {
  switch (opcode) {
    case Op::OpSNegate: return OnIntegers<[](Int a) { return -a.u; }>;
    case Op::OpIAdd: return OnIntegers<[](Int a, Int b) { return a.u + b.u; }>;
    case Op::OpISub: return OnIntegers<[](Int a, Int b) { return a.u - b.u; }>;
    case Op::OpIMul: return OnIntegers<Multiply>;
    case Op::OpUDiv: return OnIntegers<UDiv>;
    case Op::OpSDiv: return OnIntegers<SDiv>;
    case Op::OpUMod: return OnIntegers<UMod>;
    case Op::OpSRem: return OnIntegers<SRem>;
    case Op::OpSMod: return OnIntegers<SMod>;
    case Op::OpIAddCarry: return Extended<[](Int a, Int b) { return Wide{a.u} + b.u; }>;
    case Op::OpISubBorrow: return Extended<SubtractWithBorrow>;
    case Op::OpUMulExtended: return Extended<[](Int a, Int b) { return UnsignedWide{a.u} * b.u; }>;
    case Op::OpSMulExtended: return Extended<[](Int a, Int b) { return Wide{a.s()} * b.s(); }>;
    case Op::OpSDot: case Op::OpSDotAccSat: return DotProduct<true, true>;
    case Op::OpUDot: case Op::OpUDotAccSat: return DotProduct<false, false>;
    case Op::OpSUDot: case Op::OpSUDotAccSat: return DotProduct<true, false>;

    case Op::OpShiftLeftLogical: return OnIntegers<ShiftLeft>;
    case Op::OpShiftRightLogical: return OnIntegers<ShiftRightLogical>;
    case Op::OpShiftRightArithmetic: return OnIntegers<ShiftRightArithmetic>;
    case Op::OpBitwiseAnd: case Op::OpLogicalAnd: return OnIntegers<And>;
    case Op::OpBitwiseOr: case Op::OpLogicalOr: return OnIntegers<Or>;
    case Op::OpBitwiseXor: return OnIntegers<[](Int a, Int b) { return a.u ^ b.u; }>;
    case Op::OpNot: case Op::OpLogicalNot: return OnIntegers<[](Int a) { return ~a.u; }>;
    case Op::OpBitFieldInsert: return BitField<Op::OpBitFieldInsert>;
    case Op::OpBitFieldSExtract: return BitField<Op::OpBitFieldSExtract>;
    case Op::OpBitFieldUExtract: return BitField<Op::OpBitFieldUExtract>;
    case Op::OpBitCount: return OnIntegers<[](Int a) { return std::popcount(a.u); }>;
    case Op::OpBitReverse:
      return OnIntegers<[](Int a) { return __builtin_bitreverse64(a.u) >> (64 - a.width); }>;

    case Op::OpAny: return Fold<Or>;
    case Op::OpAll: return Fold<And>;
    case Op::OpIEqual: case Op::OpLogicalEqual:
      return OnIntegers<[](Int a, Int b) { return a.u == b.u; }>;
    case Op::OpINotEqual: case Op::OpLogicalNotEqual:
      return OnIntegers<[](Int a, Int b) { return a.u != b.u; }>;
    case Op::OpULessThan: return OnIntegers<[](Int a, Int b) { return a.u < b.u; }>;
    case Op::OpULessThanEqual: return OnIntegers<[](Int a, Int b) { return a.u <= b.u; }>;
    case Op::OpUGreaterThan: return OnIntegers<[](Int a, Int b) { return a.u > b.u; }>;
    case Op::OpUGreaterThanEqual: return OnIntegers<[](Int a, Int b) { return a.u >= b.u; }>;
    case Op::OpSLessThan: return OnIntegers<[](Int a, Int b) { return a.s() < b.s(); }>;
    case Op::OpSLessThanEqual: return OnIntegers<[](Int a, Int b) { return a.s() <= b.s(); }>;
    case Op::OpSGreaterThan: return OnIntegers<[](Int a, Int b) { return a.s() > b.s(); }>;
    case Op::OpSGreaterThanEqual: return OnIntegers<[](Int a, Int b) { return a.s() >= b.s(); }>;
    default: return nullptr;
  }
}

Handler GlslHandler(GLSLstd450 instruction) {
  switch (instruction) {
    case GLSLstd450SAbs: return OnIntegers<[](Int a) { return a.s() < 0 ? -a.u : a.u; }>;
    case GLSLstd450SSign: return OnIntegers<[](Int a) { return (a.s() > 0) - (a.s() < 0); }>;
    case GLSLstd450UMin: return OnIntegers<[](Int a, Int b) { return std::min(a.u, b.u); }>;
    case GLSLstd450UMax: return OnIntegers<[](Int a, Int b) { return std::max(a.u, b.u); }>;
    case GLSLstd450SMin: return OnIntegers<[](Int a, Int b) { return std::min(a.s(), b.s()); }>;
    case GLSLstd450SMax: return OnIntegers<[](Int a, Int b) { return std::max(a.s(), b.s()); }>;
    case GLSLstd450UClamp: return OnIntegers<UClamp>;
    case GLSLstd450SClamp: return OnIntegers<SClamp>;
    case GLSLstd450FindILsb: return OnIntegers<[](Int a) { return HighestBit(a.u & -a.u); }>;
    case GLSLstd450FindUMsb: return OnIntegers<[](Int a) { return HighestBit(a.u); }>;
    case GLSLstd450FindSMsb:
      return OnIntegers<[](Int a) { return HighestBit(a.s() < 0 ? ~a.s() : a.s()); }>;
    default: return nullptr;
  }
}
// clang-format on

// With NoSignedWrap or NoUnsignedWrap, overflow is undefined behaviour.
void CheckWrap(const Instruction& op, Invocation& self, bool is_signed) {
  for (uint32_t i = 0; i < op.in[0].count; ++i) {
    const Int a = Component(op.in[0], i, self);
    const Int b = op.in[1].count != 0 ? Component(op.in[1], i, self) : a;
    if ((a.doubts | b.doubts) & kUndefined) continue;
    const Wide x = is_signed ? Wide{a.s()} : Wide{a.u};
    const Wide y = is_signed ? Wide{b.s()} : Wide{b.u};
    const auto opcode = static_cast<Op>(op.literal);
    Wide exact = opcode == Op::OpIAdd ? x + y : opcode == Op::OpISub ? x - y : -x;
    bool wraps = false;
    if (opcode == Op::OpIMul) wraps = __builtin_mul_overflow(x, y, &exact);
    if (opcode == Op::OpShiftLeftLogical) exact = b.u < a.width ? x * (Wide{1} << b.u) : 0;
    const Wide highest = Mask(is_signed ? a.width - 1 : a.width);
    if (wraps || exact > highest || exact < (is_signed ? -highest - 1 : 0)) {
      UndefinedBehaviour(is_signed ? "overflow despite NoSignedWrap"
                                   : "overflow despite NoUnsignedWrap");
    }
  }
}

void EmitWrapChecks(Decoder& decoder, const Operation& operation, Instruction check) {
  check.literal = static_cast<uint64_t>(operation.opcode);
  if (HasDecoration(operation.inst, spv::Decoration::NoSignedWrap)) {
    check.run = [](const Instruction& op, Invocation& self) { CheckWrap(op, self, true); };
    decoder.Emit(check);
  }
  if (HasDecoration(operation.inst, spv::Decoration::NoUnsignedWrap)) {
    check.run = [](const Instruction& op, Invocation& self) { CheckWrap(op, self, false); };
    decoder.Emit(check);
  }
}

}  // namespace

Handler DecodeInteger(Decoder& decoder, const Operation& operation, Instruction& op) {
  if (operation.opcode == Op::OpExtInst) return GlslHandler(GlslInstruction(operation));
  if (operation.inst.Is(Op::OpIAdd, Op::OpISub, Op::OpIMul, Op::OpSNegate,
                        Op::OpShiftLeftLogical)) {
    EmitWrapChecks(decoder, operation, op);
  }
  return CoreHandler(operation.opcode);
}

}  // namespace morph::interpreter
