// How far a result may move when a driver regroups the expression that gives it. Vulkan lets it
// associate and distribute whatever is not NoContraction ("Evaluation of Expressions").
//
// Such a driver may compute (a - b) + c as (a + c) - b, and so round c at the magnitude of a. It
// may compute (x * 1e-30) * 1e30 * 1e20 with the two large factors first, and overflow. A value's
// Expression holds just enough of its history to bound these.

#ifndef CORE_SEMANTICS_REGROUPING_H_
#define CORE_SEMANTICS_REGROUPING_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/semantics/cell.h"
#include "core/semantics/float_format.h"
#include "core/semantics/real.h"

namespace morph::semantics {

inline constexpr int kExpressionBias = 127;
inline constexpr int kLargestBiased = 254;

// That of a 0 which stands for a condition, where the other case gives 1. A driver may compute it
// as 1 minus the opposite condition, and lavapipe then makes (z + 1) - 1 of step(y, x) + z.
inline constexpr Expression kOneMinusOne = {.reach = kExpressionBias, .grain = kExpressionBias};

inline bool IsSum(const Real& x) { return x.expression.reach != 0; }

inline int ReachOf(const Real& x) {
  return std::max(ExponentOf(x.value), IsSum(x) ? x.expression.reach - kExpressionBias : -1023);
}

inline int GrainOf(const Real& x) {
  constexpr int kUnknown = -4096;
  if (!IsSum(x) && x.error == 0) return LowestBitOf(x.value);
  return x.expression.grain != 0 ? x.expression.grain - kExpressionBias : kUnknown;
}

inline int GrowthOf(const Real& x) {
  return std::max<int>(x.expression.growth, ExponentOf(x.value));
}

inline void SetReach(Real& x, int reach) {
  x.expression.reach = std::clamp(reach + kExpressionBias, 1, kLargestBiased);
}

inline void SetGrain(Real& x, int grain) {
  x.expression.grain = std::clamp(grain + kExpressionBias, 0, kLargestBiased);
}

// What one rounding costs in a sum of that reach, or 0 if it is exact in any order. Another order
// may carry into the next power of two.
inline double UnitOfSum(int reach, int grain, const FloatFormat& format) {
  return grain > reach - format.fraction_bits ? 0 : Ulp(std::min(reach + 1, 1024), format);
}

// Rounding the result itself comes on top, and is enough unless terms cancel.
inline void AllowForRoundings(Real& x, int reach, double unit, int roundings) {
  if (reach > ExponentOf(x.value)) {
    x.error += roundings * unit;
  } else if (x.error == 0) {
    x.error = unit / 2;
  }
}

// Whether a dozen numbers with that exponent may add up to an infinity, if half have either sign.
inline bool IsNearOverflow(int exponent, const FloatFormat& format) {
  return exponent + 3 > ExponentOf(format.largest);
}

// Whether a sum may overflow once a driver adds this term's own terms in another order, or adds
// its factors to those of another term, as in x * (b + c) for x * b + x * c.
inline bool MayOverflowASum(const Real& term, int reach, const FloatFormat& format) {
  const Expression& expression = term.expression;
  // A double's exponent may be beyond what an Expression holds.
  return (IsSum(term) && (IsNearOverflow(reach, format) || expression.reach == kLargestBiased)) ||
         IsNearOverflow(expression.growth, format) || expression.growth == kLargestBiased;
}

// `sum` is a + b, before it is rounded.
inline void RegroupSum(Real& sum, const Real& a, const Real& b, const FloatFormat& format) {
  const int reach = std::max({ReachOf(a), ReachOf(b), ExponentOf(sum.value)});
  const int grain = std::min(GrainOf(a), GrainOf(b));
  SetReach(sum, reach);
  SetGrain(sum, grain);
  sum.doubts |= FragileIf(MayOverflowASum(a, reach, format) || MayOverflowASum(b, reach, format));
  if (!IsSum(a) && !IsSum(b)) return;
  const double unit = UnitOfSum(reach, grain, format);
  if (unit == 0) return;
  // An operand's own additions may be done at the larger magnitude too. Terms are not counted, and
  // this many units cover a dozen of them when a driver rounds to the nearest.
  constexpr int kEarlierRoundings = 3;
  for (const Real* x : {&a, &b}) {
    if (!IsSum(*x)) continue;
    sum.error += kEarlierRoundings * (unit - UnitOfSum(ReachOf(*x), GrainOf(*x), format));
  }
  AllowForRoundings(sum, reach, unit, 1);
}

// `product` is `sum` times `factor`, before it is rounded. A driver may multiply each term.
inline void Distribute(Real& product, const Real& sum, const Real& factor, bool is_exact_scaling,
                       const FloatFormat& format) {
  const double largest_factor = std::fabs(factor.value) + factor.error;
  if (!IsSum(sum) || largest_factor == 0) return;
  const int reach =
      std::max(ReachOf(product),
               product.value != 0 ? ExponentOf(product.value) + ReachOf(sum) - ExponentOf(sum.value)
                                  : ReachOf(sum) + ExponentOf(largest_factor) + 1);
  const int grain = GrainOf(sum) + GrainOf(factor);
  SetReach(product, reach);
  SetGrain(product, grain);
  product.doubts |= FragileIf(reach >= ExponentOf(format.largest) && largest_factor > 1);
  if (is_exact_scaling) return;
  AllowForRoundings(product, reach, UnitOfSum(std::max(reach, -1023), grain, format), 2);
}

// `product` is a times b, or a over b, and `growth` is that of all its factors. A driver may
// multiply the large ones, or the small ones, first.
inline void RegroupProduct(Real& product, const Real& a, const Real& b, int growth,
                           const FloatFormat& format) {
  if (growth <= 0) return;
  product.expression.growth = std::min(growth, kLargestBiased);
  const int own = ExponentOf(product.value);
  const int largest = std::min(ExponentOf(format.largest), kLargestBiased);
  // Where the growth is no more than we have held ourselves, no order does worse than ours.
  const bool is_beyond_ours = growth > std::max({ExponentOf(a.value), ExponentOf(b.value), own}) ||
                              std::max(a.expression.growth, b.expression.growth) == kLargestBiased;
  product.doubts |= FragileIf(growth >= largest && is_beyond_ours);
  const int shrinkage = own - growth;
  if (shrinkage < ExponentOf(format.smallest_normal) &&
      shrinkage < std::min(ExponentOf(a.value), ExponentOf(b.value))) {
    product.error += std::fabs(product.value);
  }
}

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_REGROUPING_H_
