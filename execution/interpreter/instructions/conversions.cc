// Conversions, packing, and what RelaxedPrecision does to a value.

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/ir/decorations.h"
#include "execution/interpreter/instructions/componentwise.h"
#include "execution/interpreter/instructions/families.h"

namespace morph::interpreter {
namespace {

constexpr FloatRules kHalfRules = {.width = 16};

template <bool IsSigned>
void FloatToInteger(const Instruction& op, Invocation& self) {
  const uint32_t width = op.result.width;
  const double end = IsSigned ? static_cast<double>(uint64_t{1} << (width - 1))
                              : 2 * static_cast<double>(uint64_t{1} << (width - 1));
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Real whole = Stepwise(op.floats.Load(self[op.in[0]][i]), std::trunc);
    if (!(whole.value >= (IsSigned ? -end : 0) && whole.value < end)) {
      self[op.result][i] = kUndefinedCell;
      continue;
    }
    const uint64_t bits = IsSigned ? static_cast<uint64_t>(static_cast<int64_t>(whole.value))
                                   : static_cast<uint64_t>(whole.value);
    self[op.result][i] = Result(bits & Mask(width), ValueDoubts(whole));
  }
}

template <bool IsSigned>
void IntegerToFloat(const Instruction& op, Invocation& self) {
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Int x(self[op.in[0]][i], op.in[0].width);
    const double value = IsSigned ? static_cast<double>(x.s()) : static_cast<double>(x.u);
    double residual = 0;
    if (x.width == 64) {
      const __int128 exact = IsSigned ? __int128{x.s()} : __int128{x.u};
      residual = static_cast<double>(exact - static_cast<__int128>(value));
    }
    self[op.result][i] = op.floats.Store(op.floats.Round({value, 0, x.doubts}, residual));
  }
}

// The literal says whether the operand's type preserves special values.
void FConvert(const Instruction& op, Invocation& self) {
  const FloatRules source = {.width = op.in[0].width, .preserves_specials = op.literal != 0};
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Real x = source.Load(self[op.in[0]][i]);
    self[op.result][i] = op.floats.Store(op.floats.Round({x.value, x.error, x.doubts}));
  }
}

Real QuantizeToF16(Rules f, Real x) {
  const FloatRules half = {.width = 16,
                           .preserves_specials = f.preserves_specials,
                           .denormals = FloatRules::Denormals::kFlush};
  return half.Round({x.value, x.error, x.doubts});
}

// Between types whose components differ in width.
void Repack(const Instruction& op, Invocation& self) {
  const uint32_t from = op.in[0].width;
  const uint32_t to = op.result.width;
  const uint32_t piece = std::min(from, to);
  self.Fill(op.result, {});
  for (uint32_t bit = 0; bit < to * op.result.count; bit += piece) {
    const Cell& source = self[op.in[0]][bit / from];
    Cell& target = self[op.result][bit / to];
    target.bits |= (source.bits >> bit % from & Mask(piece)) << bit % to;
    target.doubts |= BitDoubts(source.doubts);
  }
}

template <bool IsSigned>
void PackNormalized(const Instruction& op, Invocation& self) {
  const uint32_t width = 32 / op.in[0].count;
  const auto scale = static_cast<double>(Mask(IsSigned ? width - 1 : width));
  Cell packed;
  for (uint32_t i = 0; i < op.in[0].count; ++i) {
    const Real x = Clamp(op.floats.Load(self[op.in[0]][i]), {IsSigned ? -1.0 : 0.0}, {1});
    const Real scaled = op.floats.Multiply(x, {scale});
    const Real whole = Stepwise(scaled, std::nearbyint);
    packed.bits |= (static_cast<int64_t>(whole.value) & Mask(width)) << width * i;
    packed.doubts |= ValueDoubts(whole) | FragileIf(std::fabs(scaled.value - whole.value) == 0.5);
  }
  *self[op.result] = packed;
}

template <bool IsSigned>
void UnpackNormalized(const Instruction& op, Invocation& self) {
  const Int packed(*self[op.in[0]], 32);
  const uint32_t width = 32 / op.result.count;
  const auto scale = static_cast<double>(Mask(IsSigned ? width - 1 : width));
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Int field({packed.u >> width * i & Mask(width)}, width);
    const double value = IsSigned ? static_cast<double>(field.s()) : static_cast<double>(field.u);
    self[op.result][i] =
        op.floats.Store(Max(op.floats.Divide({value, 0, packed.doubts}, {scale}), {-1}));
  }
}

void PackHalf(const Instruction& op, Invocation& self) {
  Cell packed;
  for (uint32_t i = 0; i < 2; ++i) {
    const Cell& source = self[op.in[0]][i];
    const Real half = kHalfRules.Round(op.floats.Load(source));
    packed.bits |= FloatToBits(half.value, 16) << 16 * i;
    packed.doubts |= BitDoubts(half.doubts) | FragileIf(half.error > 0);
  }
  *self[op.result] = packed;
}

void UnpackHalf(const Instruction& op, Invocation& self) {
  const Int packed(*self[op.in[0]], 32);
  for (uint32_t i = 0; i < 2; ++i) {
    self[op.result][i] =
        op.floats.Store(kHalfRules.Load(Result(packed.u >> 16 * i & 0xFFFF, packed.doubts)));
  }
}

void Relax(const Instruction& op, Invocation& self) {
  for (uint32_t i = 0; i < op.result.count; ++i) {
    Cell& cell = self[op.result][i];
    cell = Relaxed(cell, op.result.is_float, op.literal != 0);
  }
}

}  // namespace

Cell Relaxed(const Cell& cell, bool is_float, bool is_signed) {
  if (!is_float) {
    const bool fits =
        is_signed ? SignExtend(cell.bits, 32) == SignExtend(cell.bits, 16) : cell.bits <= Mask(16);
    return WithDoubts(cell, FragileIf(!fits));
  }
  constexpr FloatRules kRelaxedRules = {.is_relaxed = true};
  Cell relaxed = kRelaxedRules.Store(kRelaxedRules.Load(cell));
  relaxed.bits = cell.bits;
  return relaxed;
}

void EmitRelaxation(Decoder& decoder, Inst inst) {
  if (!inst.IsValue()) return;
  const bool is_relaxed =
      HasDecoration(inst, spv::Decoration::RelaxedPrecision) ||
      (inst.Is(Op::OpLoad) && HasDecoration(RootOf(inst.operand(at::OpLoad::kPointer)),
                                            spv::Decoration::RelaxedPrecision));
  if (!is_relaxed) return;
  Type scalar = inst.type();
  while (scalar.is_composite() && !scalar.is_struct()) scalar = Types::Part(scalar, 0);
  // The float rules of arithmetic have seen to it already.
  if (scalar.width() != 32 ||
      (scalar.is_float() && ClassOf(inst.opcode()) == OpcodeClass::kArithmetic)) {
    return;
  }
  decoder.Emit({.run = Relax, .result = decoder.ValueOf(inst), .literal = scalar.is_signed()});
}

// clang-format off
Handler DecodeConversion(Decoder& decoder, const Operation& operation, Instruction& op) {
  switch (operation.opcode) {
    case Op::OpConvertFToU: return FloatToInteger<false>;
    case Op::OpConvertFToS: return FloatToInteger<true>;
    case Op::OpConvertUToF: return IntegerToFloat<false>;
    case Op::OpConvertSToF: return IntegerToFloat<true>;
    case Op::OpUConvert: return OnIntegers<[](Int a) { return a.u; }>;
    case Op::OpSConvert: return OnIntegers<[](Int a) { return a.s(); }>;
    case Op::OpFConvert:
      op.literal = decoder.RulesFor(operation.inst, op.in[0].width).preserves_specials;
      return FConvert;
    case Op::OpQuantizeToF16: return OnFloats<QuantizeToF16>;
    // A float keeps its error as an integer, for shaders that store floats in integer buffers.
    case Op::OpBitcast: return op.in[0].width == op.result.width ? CopyObject : Repack;
    default: break;
  }
  switch (GlslInstruction(operation)) {
    case GLSLstd450PackSnorm4x8: case GLSLstd450PackSnorm2x16: return PackNormalized<true>;
    case GLSLstd450PackUnorm4x8: case GLSLstd450PackUnorm2x16: return PackNormalized<false>;
    case GLSLstd450UnpackSnorm4x8: case GLSLstd450UnpackSnorm2x16: return UnpackNormalized<true>;
    case GLSLstd450UnpackUnorm4x8: case GLSLstd450UnpackUnorm2x16: return UnpackNormalized<false>;
    case GLSLstd450PackHalf2x16: return PackHalf;
    case GLSLstd450UnpackHalf2x16: return UnpackHalf;
    case GLSLstd450PackDouble2x32: case GLSLstd450UnpackDouble2x32: return Repack;
    default: return nullptr;
  }
}
// clang-format on

}  // namespace morph::interpreter
