#include "core/semantics/conversions.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/semantics/integers.h"

namespace morph::semantics {
namespace {

constexpr FloatRules kHalfRules = {.width = 16};

bool IsInRange(double x, uint32_t width, bool is_signed) {
  const auto half = static_cast<double>(uint64_t{1} << (width - 1));
  return is_signed ? std::trunc(x) >= -half && x < half : x > -1 && x < 2 * half;
}

}  // namespace

template <bool IsSigned>
void FloatToInteger(const Computation& op, Cell* cells) {
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Real whole = Stepwise(op.floats.Load(cells[op.in[0].slot + i]), std::trunc);
    const double x = IsInRange(whole.value, op.result.width, IsSigned) ? whole.value : 0;
    const uint64_t bits =
        IsSigned ? static_cast<uint64_t>(static_cast<int64_t>(x)) : static_cast<uint64_t>(x);
    cells[op.result.slot + i] = Result(bits & Mask(op.result.width), ValueDoubts(whole));
  }
}

template <bool IsSigned>
Cell FitsInteger(const Computation& op, const Cell* cells, uint32_t i) {
  const Real x = op.floats.Load(cells[op.in[0].slot + i]);
  const auto fits = [&](double value) { return IsInRange(value, op.result.width, IsSigned); };
  return Result(
      fits(x.value),
      ValueDoubts(x) | FragileIf(x.error > 0 && fits(x.lowest()) + fits(x.highest()) < 2));
}

template <bool IsSigned>
void IntegerToFloat(const Computation& op, Cell* cells) {
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Int x = Component(op.in[0], i, cells);
    const double value = IsSigned ? static_cast<double>(x.s()) : static_cast<double>(x.u);
    double residual = 0;
    if (x.width == 64) {
      const Wide exact = IsSigned ? Wide{x.s()} : Wide{x.u};
      residual = static_cast<double>(exact - static_cast<Wide>(value));
    }
    // A 0 may stand for a condition.
    const Expression expression = x.u == 0 ? cells[op.in[0].slot + i].expression : Expression{};
    cells[op.result.slot + i] =
        op.floats.Store(op.floats.Round({value, 0, x.doubts, expression}, residual));
  }
}

void FConvert(const Computation& op, Cell* cells) {
  using Denormals = FloatRules::Denormals;
  const FloatRules source = {.width = op.in[0].width,
                             .preserves_specials = op.floats.preserves_specials,
                             .denormals = op.floats.denormals == Denormals::kPreserve
                                              ? Denormals::kPreserve
                                              : Denormals::kEither};
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Real x = source.Load(cells[op.in[0].slot + i]);
    cells[op.result.slot + i] = op.floats.Store(op.floats.Round({x.value, x.error, x.doubts}));
  }
}

Real QuantizeToF16(Rules f, Real x) {
  const FloatRules half = {.width = 16,
                           .preserves_specials = f.preserves_specials,
                           .denormals = FloatRules::Denormals::kFlush};
  return half.Round({x.value, x.error, x.doubts});
}

void Bitcast(const Computation& op, Cell* cells) {
  const uint32_t from = op.in[0].width;
  const uint32_t to = op.result.width;
  const Cell* const operand = cells + op.in[0].slot;
  Cell* const result = cells + op.result.slot;
  // A float keeps its error as an integer, for shaders that store floats in integer buffers.
  if (from == to) {
    for (uint32_t i = 0; i < op.result.count; ++i) result[i] = operand[i];
    return;
  }
  std::fill_n(result, op.result.count, Cell{});
  const uint32_t piece = std::min(from, to);
  const uint32_t end = std::min(from * op.in[0].count, to * op.result.count);
  for (uint32_t bit = 0; bit < end; bit += piece) {
    result[bit / to].bits |= (operand[bit / from].bits >> bit % from & Mask(piece)) << bit % to;
    result[bit / to].doubts |= BitDoubts(operand[bit / from].doubts);
  }
}

template <bool IsSigned>
void PackNormalized(const Computation& op, Cell* cells) {
  const uint32_t width = 32 / op.in[0].count;
  const auto scale = static_cast<double>(Mask(IsSigned ? width - 1 : width));
  Cell packed;
  for (uint32_t i = 0; i < op.in[0].count; ++i) {
    const Real x = Clamp(op.floats.Load(cells[op.in[0].slot + i]), {IsSigned ? -1.0 : 0.0}, {1});
    const Real scaled = op.floats.Multiply(x, {scale});
    const Real whole = Stepwise(scaled, std::nearbyint);
    packed.bits |= (static_cast<int64_t>(whole.value) & Mask(width)) << width * i;
    packed.doubts |= ValueDoubts(whole) | FragileIf(std::fabs(scaled.value - whole.value) == 0.5);
  }
  cells[op.result.slot] = packed;
}

template <bool IsSigned>
void UnpackNormalized(const Computation& op, Cell* cells) {
  const Int packed(cells[op.in[0].slot], 32);
  const uint32_t width = 32 / op.result.count;
  const auto scale = static_cast<double>(Mask(IsSigned ? width - 1 : width));
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Int field({packed.u >> width * i & Mask(width)}, width);
    const double value = IsSigned ? static_cast<double>(field.s()) : static_cast<double>(field.u);
    cells[op.result.slot + i] =
        op.floats.Store(Max(op.floats.Divide({value, 0, packed.doubts}, {scale}), {-1}));
  }
}

void PackHalf(const Computation& op, Cell* cells) {
  Cell packed;
  for (uint32_t i = 0; i < 2; ++i) {
    const Real half = kHalfRules.Round(op.floats.Load(cells[op.in[0].slot + i]));
    packed.bits |= FloatToBits(half.value, 16) << 16 * i;
    packed.doubts |= BitDoubts(half.doubts) | FragileIf(half.error > 0);
  }
  cells[op.result.slot] = packed;
}

void UnpackHalf(const Computation& op, Cell* cells) {
  const Int packed(cells[op.in[0].slot], 32);
  for (uint32_t i = 0; i < 2; ++i) {
    cells[op.result.slot + i] =
        op.floats.Store(kHalfRules.Load(Result(packed.u >> 16 * i & 0xFFFF, packed.doubts)));
  }
}

template void FloatToInteger<false>(const Computation&, Cell*);
template void FloatToInteger<true>(const Computation&, Cell*);
template Cell FitsInteger<false>(const Computation&, const Cell*, uint32_t);
template Cell FitsInteger<true>(const Computation&, const Cell*, uint32_t);
template void IntegerToFloat<false>(const Computation&, Cell*);
template void IntegerToFloat<true>(const Computation&, Cell*);
template void PackNormalized<false>(const Computation&, Cell*);
template void PackNormalized<true>(const Computation&, Cell*);
template void UnpackNormalized<false>(const Computation&, Cell*);
template void UnpackNormalized<true>(const Computation&, Cell*);

}  // namespace morph::semantics
