#include "execution/interpreter/real.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "absl/container/inlined_vector.h"

namespace morph::interpreter {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct FloatFormat {
  int fraction_bits;
  // No unit in the last place is more than this part of its number.
  double epsilon;
  double smallest_normal;
  double largest;
};

constexpr FloatFormat kHalf = {10, 0x1p-10, 0x1p-14, 65504};
// All that RelaxedPrecision promises.
constexpr FloatFormat kRelaxed = {10, 0x1p-10, 0x1p-14, 0x1p14};
constexpr FloatFormat kSingle = {23, 0x1p-23, 0x1p-126, std::numeric_limits<float>::max()};
constexpr FloatFormat kDouble = {52, 0x1p-52, 0x1p-1022, std::numeric_limits<double>::max()};

// Our rounding is off by up to half a unit, and a driver's, which may go either way, by one.
constexpr double kRoundingUlps = 1.5;

// The part of the range above which a regrouped product is taken to be able to overflow.
constexpr double kHeadroom = 0x1p-24;

const FloatFormat& StoredFormat(const FloatRules& rules) {
  return rules.width == 32 ? kSingle : rules.width == 16 ? kHalf : kDouble;
}

const FloatFormat& WorkingFormat(const FloatRules& rules) {
  return rules.is_relaxed ? kRelaxed : StoredFormat(rules);
}

constexpr int kExponentBias = 1023;

int BiasedExponent(double x) { return static_cast<int>(std::bit_cast<uint64_t>(x) >> 52 & 0x7FF); }

// The unit in the last place of numbers with that biased exponent.
double Ulp(int exponent, const FloatFormat& format) {
  return std::max(std::bit_cast<double>(static_cast<uint64_t>(exponent) << 52),
                  format.smallest_normal) *
         format.epsilon;
}

bool IsMultiple(double x, double unit) { return std::trunc(x / unit) * unit == x; }

bool Fits(double x, const FloatFormat& format) {
  return IsMultiple(x, Ulp(BiasedExponent(x), format));
}

bool IsExactPowerOfTwo(const Real& x) {
  return x.error == 0 && std::bit_cast<uint64_t>(x.value) << 12 == 0;
}

// A product of errors, in which no error times infinity is still none.
double Times(double a, double b) { return a == 0 || b == 0 ? 0 : std::fabs(a * b); }

double Narrow(double exact, double residual, const FloatRules& rules) {
  using Rounding = FloatRules::Rounding;
  const FloatFormat& format = StoredFormat(rules);
  if (rules.rounding == Rounding::kNearest) {
    if (rules.width == 32) return static_cast<float>(exact);
    if (rules.width == 64) return exact;
    const double unit = Ulp(BiasedExponent(exact), format);
    const double rounded = std::nearbyint(exact / unit) * unit;
    return std::fabs(rounded) > format.largest ? std::copysign(kInfinity, exact) : rounded;
  }
  const bool is_up =
      rules.rounding == Rounding::kUp || (rules.rounding == Rounding::kTowardZero && exact < 0);
  if (is_up ? residual > 0 : residual < 0) {
    exact = std::nextafter(exact, is_up ? kInfinity : -kInfinity);
  }
  const double unit = Ulp(BiasedExponent(exact), format);
  const double rounded = (is_up ? std::ceil(exact / unit) : std::floor(exact / unit)) * unit;
  if (std::fabs(rounded) <= format.largest) return rounded;
  return std::copysign(is_up == (exact > 0) ? kInfinity : format.largest, exact);
}

// Allows for what a driver may do at the ends of the range.
Real Limit(Real x, const FloatRules& rules) {
  const FloatFormat& format = WorkingFormat(rules);
  const double magnitude = std::fabs(x.value);
  if (!(magnitude + x.error <= format.largest)) [[unlikely]] {
    x.doubts |= FragileIf(!rules.preserves_specials || x.error != 0 || std::isfinite(x.value));
    x.error = 0;
  } else if (magnitude < format.smallest_normal && magnitude != 0) [[unlikely]] {
    if (rules.denormals == FloatRules::Denormals::kPreserve && !rules.is_relaxed) return x;
    if (rules.denormals == FloatRules::Denormals::kFlush && !rules.is_relaxed) {
      x.value = std::copysign(0.0, x.value);
      x.doubts |= kInexact;
    }
    x.error += magnitude;
  }
  return x;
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
  const Doubts doubts = a.doubts | b.doubts;
  const bool is_a = std::isnan(b.value) || a.value <= b.value;
  const Real& least = is_a ? a : b;
  const Real& other = is_a ? b : a;
  const bool zeros_differ =
      a.value == 0 && b.value == 0 && std::signbit(a.value) != std::signbit(b.value);
  const double overlap = least.value - other.lowest();
  return WithDoubts(Real{least.value, overlap > least.error ? overlap : least.error, doubts},
                    zeros_differ ? kInexact : 0);
}

Real Either(const Real& chosen, const Real& other) {
  const double distance = chosen.value == other.value ? 0 : std::fabs(chosen.value - other.value);
  return WithDoubts(
      Real{chosen.value, std::max(chosen.error, distance + other.error), chosen.doubts},
      other.doubts);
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
  const int exponent = std::max(BiasedExponent(value) - kExponentBias, -14);
  const auto significand = static_cast<uint64_t>(std::ldexp(std::fabs(value), 10 - exponent));
  return sign | ((static_cast<uint64_t>(exponent + 14) << 10) + significand);
}

Real FloatRules::Load(const Cell& cell) const {
  Real x = {FloatFromBits(cell.bits, width), cell.error, cell.doubts, cell.cancelled};
  if (is_relaxed && std::isfinite(x.value) && (x.error > 0 || !Fits(x.value, kRelaxed))) {
    x.error += kRelaxed.epsilon * std::fabs(x.value);
  }
  return Limit(x, *this);
}

Cell FloatRules::Store(const Real& x) const {
  Cell cell = {FloatToBits(x.value, width), 0, ValueDoubts(x), x.cancelled};
  if (!(x.error <= kSingle.largest)) return WithDoubts(cell, kFragile);
  if (x.error > 0) {
    cell.error = static_cast<float>(x.error);
    if (cell.error < x.error) {
      cell.error = std::bit_cast<float>(std::bit_cast<uint32_t>(cell.error) + 1);
    }
  }
  const bool is_either_zero = x.value == 0 && (!preserves_specials || (x.doubts & kInexact));
  if (x.error > 0 || is_either_zero || std::isnan(x.value)) cell.doubts |= kInexact;
  return cell;
}

Real FloatRules::Round(const Real& exact, double residual) const {
  if (!std::isfinite(exact.value)) return Limit(exact, *this);
  const FloatFormat& format = WorkingFormat(*this);
  Real result = exact;
  result.value = Narrow(exact.value, residual, *this);
  if (exact.error > 0 || result.value != exact.value || residual != 0 ||
      (is_relaxed && !Fits(exact.value, format))) {
    const double reach = std::fabs(exact.value) + exact.error;
    result.error += kRoundingUlps * format.epsilon * std::max(reach, format.smallest_normal);
  }
  return Limit(result, *this);
}

Real FloatRules::Approximate(Real exact, double ulps) const {
  // Doubles need only be as precise as singles.
  const double epsilon = is_half() ? kHalf.epsilon : kSingle.epsilon;
  exact.error += Times(ulps * epsilon, std::fabs(exact.value) + exact.error);
  return Round(exact);
}

Real FloatRules::Inherit(double exact, const Real& formula) const {
  const Real rounded = Round({exact});
  return Limit(Either({rounded.value}, formula), *this);
}

Real FloatRules::Add(const Real& a, const Real& b) const {
  Real sum = {a.value + b.value, a.error + b.error, static_cast<Doubts>(a.doubts | b.doubts)};
  const auto is_plain_zero = [](const Real& x) {
    return x.value == 0 && x.error == 0 && x.cancelled == 0;
  };
  if (is_plain_zero(a) || is_plain_zero(b) || !std::isfinite(sum.value)) {
    sum.cancelled = std::max(a.cancelled, b.cancelled);
    const bool overflowed =
        std::isinf(sum.value) && std::isfinite(a.value) && std::isfinite(b.value);
    return Limit(WithDoubts(sum, FragileIf(overflowed)), *this);
  }
  if (may_regroup) {
    const int earlier = std::max(a.cancelled, b.cancelled);
    if (earlier != 0) {
      const double unit = Ulp(earlier + 1, WorkingFormat(*this));
      if (!IsMultiple(a.value, unit) || !IsMultiple(b.value, unit)) sum.error += unit;
    }
    const int largest = std::max({earlier, BiasedExponent(a.value), BiasedExponent(b.value)});
    if (largest > BiasedExponent(sum.value)) sum.cancelled = static_cast<int16_t>(largest);
  }
  const double b_part = sum.value - a.value;
  return Round(sum, (a.value - (sum.value - b_part)) + (b.value - b_part));
}

Real FloatRules::Multiply(const Real& a, const Real& b) const {
  Real product = {a.value * b.value,
                  Times(a.value, b.error) + Times(b.value, a.error) + a.error * b.error,
                  static_cast<Doubts>(a.doubts | b.doubts)};
  const FloatFormat& format = WorkingFormat(*this);
  const double magnitude = std::fabs(product.value);
  if ((IsExactPowerOfTwo(a) || IsExactPowerOfTwo(b)) && magnitude >= format.smallest_normal &&
      magnitude <= format.largest) {
    return Limit(product, *this);
  }
  // Taken in another order, the factors around this one may overflow. Halves have no range to
  // spare.
  const double largest = std::max({magnitude, std::fabs(a.value), std::fabs(b.value)});
  product.doubts |= FragileIf(may_regroup && !is_half() && std::isfinite(largest) &&
                              largest > kHeadroom * format.largest);
  // Narrower products are exact in a double.
  if (width < 64) return Round(product);
  const bool left_range = std::isfinite(a.value) && std::isfinite(b.value) && a.value != 0 &&
                          b.value != 0 && !std::isnormal(product.value);
  return Round(WithDoubts(product, FragileIf(left_range)),
               std::fma(a.value, b.value, -product.value));
}

Real FloatRules::Divide(const Real& a, const Real& b) const {
  Real quotient = {a.value / b.value, 0, static_cast<Doubts>(a.doubts | b.doubts)};
  const double smallest_divisor = std::fabs(b.value) - b.error;
  const double smallest_normal = WorkingFormat(*this).smallest_normal;
  // A driver multiplies by the reciprocal, so Vulkan promises nothing unless that is normal.
  if (smallest_divisor >= smallest_normal && std::fabs(b.value) <= 1 / smallest_normal) {
    quotient.error = (a.error + Times(quotient.value, b.error)) / smallest_divisor;
  } else {
    quotient.doubts |= kFragile;
  }
  return Approximate(quotient, 2.5);
}

Real FloatRules::Sum(absl::Span<const Real> terms) const {
  Real sum = terms[0];
  for (const Real& term : terms.subspan(1)) sum = Add(sum, term);
  if (terms.size() <= 2) return sum;

  double reach = 0;
  double error = 0;
  int nonzero_terms = 0;
  for (const Real& term : terms) {
    reach += std::fabs(term.value) + term.error;
    error += term.error;
    nonzero_terms += term.value != 0 || term.error != 0;
  }
  if (nonzero_terms <= 2 || !std::isfinite(reach)) return sum;
  const FloatFormat& format = WorkingFormat(*this);
  const double unit = Ulp(BiasedExponent(reach), format);
  const auto is_coarse = [unit](const Real& term) { return IsMultiple(term.value, unit); };
  if (error == 0 && std::all_of(terms.begin(), terms.end(), is_coarse)) return sum;
  sum.error = std::max(sum.error, error + (nonzero_terms - 1) * kRoundingUlps * unit);
  return Limit(sum, *this);
}

Real FloatRules::Dot(absl::Span<const Real> a, absl::Span<const Real> b) const {
  absl::InlinedVector<Real, 4> products;
  for (size_t i = 0; i < a.size(); ++i) products.push_back(Multiply(a[i], b[i]));
  return Sum(products);
}

Real FloatRules::Sqrt(const Real& x) const {
  Real root = {std::sqrt(x.value), 0, x.doubts};
  if (x.highest() < 0) return WithDoubts(root, kUndefined);
  if (x.lowest() < 0) {
    root.doubts |= kFragile;
  } else if (x.error > 0) {
    root.error = root.value - std::sqrt(x.lowest());
  }
  // Inherited from 1 / inversesqrt(x).
  return Approximate(root, 2 + 2.5);
}

}  // namespace morph::interpreter
