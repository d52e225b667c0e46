#include "core/semantics/real.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "core/semantics/float_format.h"
#include "core/semantics/regrouping.h"

namespace morph::semantics {
namespace {

using Rounding = FloatRules::Rounding;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Our rounding is off by up to half a unit, and a driver's, which may go either way, by one.
constexpr double kRoundingUlps = 1.5;

// The part of the range above which a regrouped product is taken to be able to overflow.
constexpr double kHeadroom = 0x1p-24;

bool Fits(double x, const FloatFormat& format) {
  return LowestBitOf(x) >= ExponentOf(Ulp(ExponentOf(x), format));
}

bool IsPlainZero(const Real& x) { return x.value == 0 && x.error == 0 && !IsSum(x); }

bool IsExactPowerOfTwo(const Real& x) {
  return x.error == 0 && std::bit_cast<uint64_t>(x.value) << 12 == 0;
}

// A product of errors, in which no error times infinity is still none.
double Times(double a, double b) { return a == 0 || b == 0 ? 0 : std::fabs(a * b); }

double NarrowSlowly(double exact, double residual, const FloatRules& rules) {
  const FloatFormat& format = StoredFormat(rules);
  if (rules.rounding <= Rounding::kNearest) {
    if (rules.width == 64) return exact;
    // An odd last bit keeps a double that was itself rounded from looking like a tie.
    if (residual != 0 && std::bit_cast<uint64_t>(exact) % 2 == 0) {
      exact = std::nextafter(exact, std::copysign(kInfinity, residual));
    }
    const double unit = Ulp(ExponentOf(exact), format);
    const double rounded = std::nearbyint(exact / unit) * unit;
    return std::fabs(rounded) > format.largest ? std::copysign(kInfinity, exact) : rounded;
  }
  const bool is_up =
      rules.rounding == Rounding::kUp || (rules.rounding == Rounding::kTowardZero && exact < 0);
  if (is_up ? residual > 0 : residual < 0) {
    exact = std::nextafter(exact, is_up ? kInfinity : -kInfinity);
  }
  const double unit = Ulp(ExponentOf(exact), format);
  const double rounded = (is_up ? std::ceil(exact / unit) : std::floor(exact / unit)) * unit;
  if (std::fabs(rounded) <= format.largest) return rounded;
  return std::copysign(is_up == (exact > 0) ? kInfinity : format.largest, exact);
}

inline double Narrow(double exact, double residual, const FloatRules& rules) {
  const bool is_usual = rules.width == 32 && rules.rounding <= Rounding::kNearest && residual == 0;
  return is_usual ? static_cast<float>(exact) : NarrowSlowly(exact, residual, rules);
}

[[gnu::cold]] void LimitAtTheEnds(Real& x, const FloatRules& rules) {
  const double magnitude = std::fabs(x.value);
  if (!(magnitude + x.error <= WorkingFormat(rules).largest)) {
    x.doubts |= FragileIf(!rules.preserves_specials || x.error != 0 || std::isfinite(x.value));
    x.error = 0;
    x.expression = {};
    return;
  }
  if (rules.denormals == FloatRules::Denormals::kPreserve && !rules.is_relaxed) return;
  if (magnitude >= WorkingFormat(rules).smallest_normal) {
    // Ours is normal, but a driver's need not be.
    x.error = magnitude;
    return;
  }
  if (rules.denormals == FloatRules::Denormals::kFlush && !rules.is_relaxed) {
    x.value = std::copysign(0.0, x.value);
    x.doubts |= kInexact;
  }
  x.error += magnitude;
}

// Allows for what a driver may do at the ends of the range.
inline void Limit(Real& x, const FloatRules& rules, const FloatFormat& format) {
  const double magnitude = std::fabs(x.value);
  const double smallest = magnitude - x.error;
  if (!(magnitude + x.error <= format.largest) ||
      (smallest < format.smallest_normal && smallest > 0)) {
    LimitAtTheEnds(x, rules);
  }
}

// A driver has one of the two neighbours of its own exact result, or the one that the rounding mode
// names.
void RoundOnce(Real& x, double exact, bool is_inexact, const FloatRules& rules) {
  const FloatFormat& format = StoredFormat(rules);
  const double smallest = std::max(std::fabs(exact) - x.error, 0.0);
  if (x.error > 0) {
    x.error += kRoundingUlps * Ulp(ExponentOf(std::fabs(exact) + x.error), format);
  } else if (is_inexact && rules.rounding == Rounding::kEither) {
    x.error = Ulp(ExponentOf(exact), format);
  }
  // The exact result may have been rounded up to a power of two before it got here.
  const double below = std::nextafter(smallest, 0);
  if (x.error > 0) SetGrain(x, std::max(GrainOf(x), ExponentOf(Ulp(ExponentOf(below), format))));
}

inline void RoundInPlace(Real& x, double residual, const FloatRules& rules,
                         const FloatFormat& format) {
  if (std::isfinite(x.value)) {
    const double exact = x.value;
    x.value = Narrow(exact, residual, rules);
    const bool is_inexact = x.value != exact || residual != 0;
    if (rules.rounds_once) [[unlikely]] {
      RoundOnce(x, exact, is_inexact, rules);
    } else if (x.error > 0 || is_inexact || (rules.is_relaxed && !Fits(exact, format))) {
      const double largest = std::fabs(exact) + x.error;
      x.error += kRoundingUlps * format.epsilon * std::max(largest, format.smallest_normal);
    }
  }
  Limit(x, rules, format);
}

}  // namespace

Doubts OrderDoubts(const Real& a, const Real& b) {
  const double margin = a.error + b.error;
  return ValueDoubts(a) | ValueDoubts(b) |
         FragileIf(margin > 0 && std::fabs(a.value - b.value) <= margin);
}

Real Stepwise(const Real& x, double (*function)(double)) {
  const bool is_at_step = x.error > 0 && function(x.lowest()) != function(x.highest());
  return WithDoubts(Real{function(x.value), 0, x.doubts}, FragileIf(is_at_step));
}

Real Min(const Real& a, const Real& b) {
  const bool is_a = std::isnan(b.value) || a.value <= b.value;
  Real least = is_a ? a : b;
  const double overlap = least.value - (is_a ? b : a).lowest();
  if (overlap > -least.error) least.expression.grain = 0;
  if (overlap > least.error) least.error = overlap;
  const bool zeros_differ =
      a.value == 0 && b.value == 0 && std::signbit(a.value) != std::signbit(b.value);
  return WithDoubts(least, a.doubts | b.doubts | (zeros_differ ? kInexact : 0));
}

Real Either(const Real& chosen, const Real& other) {
  const double distance = chosen.value == other.value ? 0 : std::fabs(chosen.value - other.value);
  Real x = {chosen.value, std::max(chosen.error, distance + other.error), chosen.doubts};
  x.expression.reach = std::max(chosen.expression.reach, other.expression.reach);
  x.expression.growth = std::max(chosen.expression.growth, other.expression.growth);
  if (x.error == 0) SetGrain(x, std::min(GrainOf(chosen), GrainOf(other)));
  return WithDoubts(x, other.doubts);
}

double FloatFromBits(uint64_t bits, uint32_t width) {
  if (width == 32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (width == 64) return std::bit_cast<double>(bits);
  const int exponent = static_cast<int>(bits >> 10 & 0x1F);
  const int fraction = static_cast<int>(bits & 0x3FF);
  const double magnitude = exponent == 0x1F ? (fraction ? std::nan("") : kInfinity)
                           : exponent == 0  ? std::ldexp(fraction, -24)
                                            : std::ldexp(fraction | 0x400, exponent - 25);
  return bits & 0x8000 ? -magnitude : magnitude;
}

uint64_t FloatToBits(double value, uint32_t width) {
  if (width == 32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (width == 64) return std::bit_cast<uint64_t>(value);
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (!std::isfinite(value)) return sign | (std::isnan(value) ? 0x7E00 : 0x7C00);
  // A normal number's leading bit carries into the exponent field.
  const int exponent = std::max(ExponentOf(value), -14);
  const auto significand = static_cast<uint64_t>(std::ldexp(std::fabs(value), 10 - exponent));
  return sign | ((static_cast<uint64_t>(exponent + 14) << 10) + significand);
}

double StepOf(const Cell& cell) {
  // A sum's grain helps only to bound its error.
  const Expression& expression = cell.expression;
  if (cell.error == 0 || expression.reach != 0 || expression.grain == 0) return 0;
  return PowerOfTwo(expression.grain - kExpressionBias);
}

Real FloatRules::Load(const Cell& cell) const {
  Real x = {width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(cell.bits))
                        : FloatFromBits(cell.bits, width),
            cell.error, static_cast<Doubts>(cell.doubts & ~kRelaxed),
            ValueDoubts(cell.doubts) == 0 ? cell.expression : Expression{}};
  if (is_relaxed && !(cell.doubts & kRelaxed) && std::isfinite(x.value) &&
      (x.error > 0 || !Fits(x.value, kRelaxedFormat))) {
    x.error += kRelaxedFormat.epsilon * std::fabs(x.value);
  }
  Limit(x, *this, WorkingFormat(*this));
  return x;
}

Cell FloatRules::Store(const Real& x) const {
  Cell cell = {width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(x.value))
                           : FloatToBits(x.value, width),
               0, ValueDoubts(x), x.expression};
  if (!(x.error <= kSingle.largest)) return WithDoubts(cell, kFragile);
  if (x.error > 0) {
    cell.error = static_cast<float>(x.error);
    cell.error =
        std::bit_cast<float>(std::bit_cast<uint32_t>(cell.error) + (cell.error < x.error ? 1 : 0));
    return WithDoubts(cell, is_relaxed ? kInexact | kRelaxed : kInexact);
  }
  const bool is_either_zero = x.value == 0 && (!preserves_specials || (x.doubts & kInexact));
  return WithDoubts(cell, is_either_zero || std::isnan(x.value) ? kInexact : 0);
}

Real FloatRules::Round(const Real& exact, double residual) const {
  Real x = exact;
  RoundInPlace(x, residual, *this, WorkingFormat(*this));
  return x;
}

Real FloatRules::Approximate(Real exact, double ulps) const {
  // Doubles need only be as precise as singles.
  const double epsilon = is_half() ? kHalf.epsilon : kSingle.epsilon;
  exact.error += Times(ulps * epsilon, std::fabs(exact.value) + exact.error);
  exact.expression.grain = 0;
  return Round(exact);
}

Real FloatRules::Inherit(double exact, const Real& formula) const {
  Real x = Either({Round({exact}).value}, formula);
  Limit(x, *this, WorkingFormat(*this));
  return x;
}

Real FloatRules::Add(const Real& a, const Real& b) const {
  const FloatFormat& format = WorkingFormat(*this);
  Real sum = {a.value + b.value, a.error + b.error, static_cast<Doubts>(a.doubts | b.doubts)};
  if (IsPlainZero(a) || IsPlainZero(b) || !std::isfinite(sum.value)) {
    if (may_regroup) sum.expression = (IsPlainZero(a) ? b : a).expression;
    sum.doubts |=
        FragileIf(std::isinf(sum.value) && std::isfinite(a.value) && std::isfinite(b.value));
    Limit(sum, *this, format);
    return sum;
  }
  if (may_regroup) {
    RegroupSum(sum, a, b, format);
  } else if (rounds_once && !IsSum(a) && !IsSum(b)) {
    SetGrain(sum, std::min(GrainOf(a), GrainOf(b)));
  }
  const double b_part = sum.value - a.value;
  RoundInPlace(sum, (a.value - (sum.value - b_part)) + (b.value - b_part), *this, format);
  return sum;
}

Real FloatRules::Multiply(const Real& a, const Real& b) const {
  const FloatFormat& format = WorkingFormat(*this);
  Real product = {a.value * b.value, 0, static_cast<Doubts>(a.doubts | b.doubts)};
  if (a.error + b.error != 0) {
    product.error = Times(a.value, b.error) + Times(b.value, a.error) + a.error * b.error;
  }
  const double magnitude = std::fabs(product.value);
  if (may_regroup && magnitude <= format.largest) {
    Distribute(product, a, b, IsExactPowerOfTwo(b), format);
    Distribute(product, b, a, IsExactPowerOfTwo(a), format);
    RegroupProduct(product, a, b, GrowthOf(a) + GrowthOf(b), format);
  }
  if ((IsExactPowerOfTwo(a) || IsExactPowerOfTwo(b)) && magnitude >= format.smallest_normal &&
      magnitude <= format.largest) {
    Limit(product, *this, format);
    return product;
  }
  // Factoring a sum of such products may overflow. Halves have no range to spare.
  const double largest = std::max({magnitude, std::fabs(a.value), std::fabs(b.value)});
  product.doubts |= FragileIf(largest > kHeadroom * format.largest && may_regroup && !is_half() &&
                              std::isfinite(largest));
  // Narrower products are exact in a double.
  double residual = 0;
  if (width == 64) {
    product.doubts |= FragileIf(std::isfinite(a.value) && std::isfinite(b.value) && a.value != 0 &&
                                b.value != 0 && !std::isnormal(product.value));
    residual = std::fma(a.value, b.value, -product.value);
  }
  RoundInPlace(product, residual, *this, format);
  return product;
}

Real FloatRules::Divide(const Real& a, const Real& b) const {
  const FloatFormat& format = WorkingFormat(*this);
  Real quotient = {a.value / b.value, 0, static_cast<Doubts>(a.doubts | b.doubts)};
  const double smallest_divisor = std::fabs(b.value) - b.error;
  // A driver multiplies by the reciprocal, so Vulkan promises nothing unless that is normal.
  if (!(smallest_divisor >= format.smallest_normal &&
        std::fabs(b.value) <= 1 / format.smallest_normal)) {
    return Approximate(WithDoubts(quotient, kFragile), 2.5);
  }
  quotient.error = (a.error + Times(quotient.value, b.error)) / smallest_divisor;
  if (may_regroup && std::isfinite(quotient.value)) {
    const Real reciprocal = {1 / b.value, format.epsilon / smallest_divisor};
    Distribute(quotient, a, reciprocal, false, format);
    RegroupProduct(quotient, a, reciprocal, GrowthOf(a) + GrowthOf(b) - ExponentOf(b.value),
                   format);
  }
  return Approximate(quotient, 2.5);
}

Real FloatRules::Sum(absl::Span<const Real> terms) const {
  const FloatFormat& format = WorkingFormat(*this);
  double total = 0;
  int reach = -1023;
  int grain = 1024;
  int additions = -1;
  Real sum;
  for (const Real& term : terms) {
    total += std::fabs(term.value) + term.error;
    reach = std::max(reach, ReachOf(term));
    grain = std::min(grain, GrainOf(term));
    additions += IsPlainZero(term) ? 0 : 1;
    sum.error += term.error;
    sum.doubts |= term.doubts;
  }
  if (additions < 2 || !std::isfinite(total)) {
    sum = terms[0];
    for (const Real& term : terms.subspan(1)) sum = Add(sum, term);
    return sum;
  }
  for (const Real& term : terms) {
    sum.value = Narrow(sum.value + term.value, 0, *this);
    Limit(sum, *this, format);
  }
  reach = std::max(reach, ExponentOf(total));
  if (sum.error > 0 || grain < reach - format.fraction_bits) {
    sum.error += additions * kRoundingUlps * Ulp(reach, format);
  }
  if (may_regroup) {
    SetReach(sum, reach);
    SetGrain(sum, grain);
    for (const Real& term : terms) sum.doubts |= FragileIf(MayOverflowASum(term, reach, format));
  }
  Limit(sum, *this, format);
  return WithDoubts(sum, FragileIf(total > format.largest));
}

Real FloatRules::Dot(absl::Span<const Real> a, absl::Span<const Real> b) const {
  if (a.size() == 1) return Multiply(a[0], b[0]);
  std::array<Real, 4> products;
  for (size_t i = 0; i < a.size(); ++i) products[i] = Multiply(a[i], b[i]);
  return Sum({products.data(), a.size()});
}

Real FloatRules::Sqrt(const Real& x) const {
  Real root = {std::sqrt(x.value), 0, x.doubts};
  if (x.lowest() < 0) {
    root.doubts |= kFragile;
  } else if (x.error > 0) {
    root.error = root.value - std::sqrt(x.lowest());
  }
  // Inherited from 1 / inversesqrt(x).
  return Approximate(root, 2 + 2.5);
}

Doubts FloatRules::CompareDoubts(const Real& a, const Real& b) const {
  const int reach = std::max(ReachOf(a), ReachOf(b));
  const bool has_cancelled = reach > std::max(ExponentOf(a.value), ExponentOf(b.value));
  if (!has_cancelled || !may_regroup || IsPlainZero(a) || IsPlainZero(b)) return OrderDoubts(a, b);
  const double unit = UnitOfSum(reach, std::min(GrainOf(a), GrainOf(b)), WorkingFormat(*this));
  return OrderDoubts({a.value, a.error + unit, a.doubts}, b);
}

}  // namespace morph::semantics
