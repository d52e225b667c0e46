#include "core/analysis/constant_values.h"

#include <cstdint>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {
namespace {

// Constants share their parts, so a small module can spell out an enormous one.
constexpr int kMostParts = 1 << 16;

bool IsKnownScalar(Inst constant) {
  return constant.type().is_scalar() && constant.type().width() <= 64 && constant.IsFixedConstant();
}

uint64_t BitsOf(Inst scalar) { return scalar.Is(Op::OpConstantTrue) ? 1 : scalar.ConstantBits(); }

Inst PartOf(Inst composite, uint32_t index) {
  return composite.operand(composite.Is(Op::OpConstantComposite) ? index : 0);
}

bool IsSpeltOut(Inst constant) {
  return constant.Is(Op::OpConstantComposite, Op::OpConstantCompositeReplicateEXT);
}

bool IsZero(Inst constant, int& budget) {
  if (--budget < 0) return false;
  if (constant.Is(Op::OpConstantNull)) return true;
  if (!IsSpeltOut(constant)) return IsKnownScalar(constant) && BitsOf(constant) == 0;
  for (uint32_t i = 0; i < constant.word_count(); ++i) {
    if (!IsZero(constant.operand(i), budget)) return false;
  }
  return true;
}

bool HoldSameBits(Inst a, Inst b, int& budget) {
  if (--budget < 0) return false;
  if (a.Is(Op::OpConstantNull) || b.Is(Op::OpConstantNull)) {
    return IsZero(a, budget) && IsZero(b, budget);
  }
  if (!IsSpeltOut(a) || !IsSpeltOut(b)) {
    return IsKnownScalar(a) && IsKnownScalar(b) && BitsOf(a) == BitsOf(b);
  }
  for (uint32_t i = 0; i < a.word_count() || i < b.word_count(); ++i) {
    if (!HoldSameBits(PartOf(a, i), PartOf(b, i), budget)) return false;
  }
  return true;
}

}  // namespace

uint64_t CutToWidth(uint64_t bits, Type scalar) {
  return scalar.width() < 64 ? bits & ((uint64_t{1} << scalar.width()) - 1) : bits;
}

uint64_t BitsOfWords(absl::Span<const uint32_t> words, Type scalar) {
  const uint64_t high = words.size() > 1 ? words[1] : 0;
  return CutToWidth(high << 32 | (words.empty() ? 0 : words[0]), scalar);
}

SmallVector<uint64_t> ScalarBitsOf(Inst constant) {
  if (IsKnownScalar(constant)) return {BitsOf(constant)};
  const Type type = constant.type();
  if (!type.is_vector() || !type.scalar().is_scalar() || type.component_count() > kMostParts) {
    return {};
  }
  SmallVector<uint64_t> bits(type.component_count());
  if (constant.Is(Op::OpConstantNull)) return bits;
  for (uint32_t i = 0; i < bits.size(); ++i) {
    if (!IsSpeltOut(constant) || !IsKnownScalar(PartOf(constant, i))) return {};
    bits[i] = BitsOf(PartOf(constant, i));
  }
  return bits;
}

bool IsZeroConstant(Inst constant) {
  int budget = kMostParts;
  return IsZero(constant, budget);
}

bool AreEqualConstants(Inst a, Inst b) {
  int budget = kMostParts;
  return HoldSameBits(a, b, budget);
}

uint64_t BitsOfInfinity(Type scalar) {
  return scalar.width() == 16 ? 0x7C00 : scalar.width() == 32 ? 0x7F800000 : 0x7FF0000000000000;
}

bool IsFinite(uint64_t bits, Type scalar) {
  return (bits & BitsOfInfinity(scalar)) != BitsOfInfinity(scalar);
}

bool IsOrdinaryFloat(uint64_t bits, Type scalar) {
  const uint32_t width = scalar.width();
  if (!scalar.is_float() || (width != 16 && width != 32 && width != 64)) return false;
  const bool is_zero = CutToWidth(bits << 1, scalar) == 0;
  return is_zero || ((bits & BitsOfInfinity(scalar)) != 0 && IsFinite(bits, scalar));
}

}  // namespace morph
