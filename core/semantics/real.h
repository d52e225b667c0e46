// Floating point as Vulkan specifies it. Each operation gives the IEEE 754 result, and a bound on
// how far from it a conformant driver's may lie.

#ifndef CORE_SEMANTICS_REAL_H_
#define CORE_SEMANTICS_REAL_H_

#include <cmath>
#include <cstdint>

#include "absl/types/span.h"
#include "core/semantics/cell.h"

namespace morph::semantics {

struct Real {
  double value = 0;
  double error = 0;
  Doubts doubts = 0;
  Expression expression;

  double lowest() const { return value - error; }
  double highest() const { return value + error; }
};

inline Real operator-(Real x) {
  x.value = -x.value;
  return x;
}

inline Real Abs(Real x) {
  x.value = std::fabs(x.value);
  return x;
}

inline Real WithDoubts(Real x, Doubts doubts) {
  x.doubts |= doubts;
  return x;
}

inline Doubts ValueDoubts(const Real& x) { return ValueDoubts(x.doubts); }

// The doubts of a decision that hangs on which of the two is the greater.
Doubts OrderDoubts(const Real& a, const Real& b);

// Applies a monotonic step function, such as floor.
Real Stepwise(const Real& x, double (*function)(double));

// A NaN loses to a number.
Real Min(const Real& a, const Real& b);
inline Real Max(const Real& a, const Real& b) { return -Min(-a, -b); }
inline Real Clamp(const Real& x, const Real& low, const Real& high) {
  return Min(Max(x, low), high);
}

// `chosen`, where a driver may have `other` instead, or anything between.
Real Either(const Real& chosen, const Real& other);

double FloatFromBits(uint64_t bits, uint32_t width);
// The value must be representable.
uint64_t FloatToBits(double value, uint32_t width);

// What every driver's value of an inexact float is a multiple of, or 0.
double StepOf(const Cell& cell);

// The arithmetic of one instruction: its type, and its decorations and execution modes.
struct FloatRules {
  enum class Denormals : uint8_t { kEither, kPreserve, kFlush };
  // With kEither we round to the nearest, and a driver may take the other neighbour.
  enum class Rounding : uint8_t { kEither, kNearest, kTowardZero, kUp, kDown };

  Real Load(const Cell& cell) const;
  Cell Store(const Real& x) const;

  // A correctly rounded result. `residual` has the sign of what `exact.value` lacks of the truth.
  Real Round(const Real& exact, double residual = 0) const;
  // A result that a driver may miss by so many units in the last place.
  Real Approximate(Real exact, double ulps) const;
  // The result of a function whose precision is inherited from a formula.
  Real Inherit(double exact, const Real& formula) const;

  Real Add(const Real& a, const Real& b) const;
  Real Subtract(const Real& a, const Real& b) const { return Add(a, -b); }
  Real Multiply(const Real& a, const Real& b) const;
  Real Divide(const Real& a, const Real& b) const;
  // In any order.
  Real Sum(absl::Span<const Real> terms) const;
  Real Dot(absl::Span<const Real> a, absl::Span<const Real> b) const;
  Real Sqrt(const Real& x) const;
  // OrderDoubts, for a driver that may move a term of one side to the other.
  Doubts CompareDoubts(const Real& a, const Real& b) const;

  // Whether a driver may work at 16 bits.
  bool is_half() const { return width == 16 || is_relaxed; }

  uint8_t width = 32;
  bool is_relaxed = false;
  // Signed zeros, infinities and NaNs.
  bool preserves_specials = false;
  bool may_regroup = true;
  // The instruction is one correctly rounded operation, and no driver may merge it with another.
  bool rounds_once = false;
  Denormals denormals = Denormals::kEither;
  Rounding rounding = Rounding::kEither;
};

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_REAL_H_
