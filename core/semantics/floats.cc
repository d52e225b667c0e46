#include "core/semantics/floats.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/semantics/float_format.h"
#include "core/semantics/integers.h"
#include "core/semantics/regrouping.h"

namespace morph::semantics {
namespace {

// Inherited from x - y * whole(x / y).
Real Remainder(Rules f, double exact, Real x, Real y, double (*whole)(double)) {
  return f.Inherit(exact, f.Subtract(x, f.Multiply(y, Stepwise(f.Divide(x, y), whole))));
}

// Unlike NMin and its kin, FMin may give either operand if one is a NaN.
Doubts NanDoubts(Real a, Real b) { return FragileIf(std::isunordered(a.value, b.value)); }

double Sign(double x) { return (x > 0) - (x < 0); }

int LargestExponent(Rules f) { return ExponentOf(StoredFormat(f).largest) + 1; }

int Bounded(Int exponent) {
  return static_cast<int>(std::clamp<int64_t>(exponent.s(), -4096, 4096));
}

double Exponent(double x) {
  int exponent = 0;
  std::frexp(x, &exponent);
  return exponent;
}

}  // namespace

// A half goes the way that the driver chooses.
Real Round(Rules, Real x) {
  return WithDoubts(Stepwise(x, RoundEven), FragileIf(std::fabs(x.value - Trunc(x.value)) == 0.5));
}

Real FRem(Rules f, Real x, Real y) {
  return Remainder(f, std::fmod(x.value, y.value), x, y, Trunc);
}

Real FMod(Rules f, Real x, Real y) {
  const double remainder = std::fmod(x.value, y.value);
  const bool has_wrong_sign = remainder != 0 && (remainder < 0) != (y.value < 0);
  return Remainder(f, has_wrong_sign ? remainder + y.value : remainder, x, y, Floor);
}

Real FMin(Rules, Real a, Real b) { return WithDoubts(Min(a, b), NanDoubts(a, b)); }
Real FMax(Rules, Real a, Real b) { return WithDoubts(Max(a, b), NanDoubts(a, b)); }

Real FClamp(Rules, Real x, Real low, Real high) {
  return WithDoubts(Clamp(x, low, high), NanDoubts(x, low) | NanDoubts(x, high));
}

// Drivers use either formula.
Real Mix(Rules f, Real x, Real y, Real a) {
  return Either(f.Add(f.Multiply(x, f.Subtract({1}, a)), f.Multiply(y, a)),
                f.Add(x, f.Multiply(f.Subtract(y, x), a)));
}

Real Step(Rules f, Real edge, Real x) {
  const Doubts doubts = f.CompareDoubts(edge, x);
  return x.value < edge.value ? Real{0, 0, doubts, kOneMinusOne} : Real{1, 0, doubts};
}

Real FSign(Rules, Real x) {
  Real sign = Stepwise(x, Sign);
  if (sign.value == 0) sign.expression = kOneMinusOne;
  return sign;
}

Real SmoothStep(Rules f, Real low, Real high, Real x) {
  const Real t = Clamp(f.Divide(f.Subtract(x, low), f.Subtract(high, low)), {0}, {1});
  return f.Multiply(f.Multiply(t, t), f.Subtract({3}, f.Multiply({2}, t)));
}

// The result is the fused one, and the error allows for a driver that rounds the product.
Real Fma(Rules f, Real a, Real b, Real c) {
  return f.Inherit(std::fma(a.value, b.value, c.value), f.Add(f.Multiply(a, b), c));
}

void Ldexp(const Computation& op, Cell* cells) {
  Rules f = op.floats;
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Real x = f.Load(cells[op.in[0].slot + i]);
    const Int exponent = Component(op.in[1], i, cells);
    const int n = Bounded(exponent);
    Real result = f.Round({std::ldexp(x.value, n), std::ldexp(x.error, n), x.doubts});
    // With an exponent below the normal ones, the result may be flushed whatever it is.
    if (n < 2 - LargestExponent(f)) result = Either(result, {0});
    cells[op.result.slot + i] = f.Store(WithDoubts(result, exponent.doubts));
  }
}

Cell LdexpFits(const Computation& op, const Cell* cells, uint32_t i) {
  const Real x = op.floats.Load(cells[op.in[0].slot + i]);
  const Int exponent = Component(op.in[1], i, cells);
  const int n = Bounded(exponent);
  const bool overflows =
      std::isfinite(x.value) && std::fabs(std::ldexp(x.value, n)) > StoredFormat(op.floats).largest;
  return Result(n <= LargestExponent(op.floats) && !overflows, ValueDoubts(x) | exponent.doubts);
}

void Frexp(const Computation& op, Cell* cells) {
  const uint32_t count = op.in[0].count;
  Cell* const result = cells + op.result.slot;
  for (uint32_t i = 0; i < count; ++i) {
    const Real x = op.floats.Load(cells[op.in[0].slot + i]);
    const Real exponent = Stepwise(x, Exponent);
    const Doubts doubts =
        ValueDoubts(exponent) | FragileIf(x.error > 0 && x.error >= std::fabs(x.value));
    const int n = std::isfinite(x.value) ? static_cast<int>(exponent.value) : 0;
    result[i] = op.floats.Store({std::ldexp(x.value, -n), std::ldexp(x.error, -n), doubts});
    result[count + i] = Result(static_cast<int64_t>(n) & Mask(op.result.last_width), doubts);
  }
}

void Modf(const Computation& op, Cell* cells) {
  const uint32_t count = op.in[0].count;
  Cell* const result = cells + op.result.slot;
  for (uint32_t i = 0; i < count; ++i) {
    const Real x = op.floats.Load(cells[op.in[0].slot + i]);
    const Real whole = Stepwise(x, Trunc);
    Real fraction = op.floats.Subtract(x, whole);
    fraction.value = std::copysign(std::isinf(x.value) ? 0 : fraction.value, x.value);
    result[i] = op.floats.Store(fraction);
    result[count + i] = op.floats.Store(whole);
  }
}

}  // namespace morph::semantics
