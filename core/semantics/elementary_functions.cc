#include "core/semantics/elementary_functions.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/semantics/float_format.h"

namespace morph::semantics {
namespace {

constexpr double kPi = std::numbers::pi;

// A monotonic function of x, with only the error that comes from x's.
Real Monotonic(Real x, double (*function)(double)) {
  Real y = {function(x.value), 0, x.doubts};
  if (x.error == 0) return y;
  const double below = std::fabs(function(x.lowest()) - y.value);
  const double above = std::fabs(function(x.highest()) - y.value);
  // An end may lie outside the domain.
  if (!std::isfinite(below + above)) return WithDoubts(y, kFragile);
  y.error = std::max(below, above);
  return y;
}

Real Exponential(Rules f, Real x, double (*function)(double)) {
  return f.Approximate(Monotonic(x, function), (f.width == 16 ? 1 : 3) + 2 * std::fabs(x.value));
}

Real Logarithm(Rules f, Real x, double (*function)(double)) {
  Real y = Monotonic(x, function);
  if (x.highest() >= 0.5 && x.lowest() <= 2) y.error += f.is_half() ? 0x1p-7 : 0x1p-21;
  return f.Approximate(y, 3);
}

// Vulkan promises nothing outside -pi to pi.
Real Sinusoid(Rules f, Real x, double value) {
  const bool is_outside = std::fabs(x.value) > static_cast<float>(kPi);
  const double error = x.error + (f.is_half() ? 0x1p-7 : 0x1p-11);
  return f.Round(WithDoubts(Real{value, error, x.doubts}, FragileIf(is_outside)));
}

Real Square(Rules f, Real x) { return f.Multiply(x, x); }
Real OtherSide(Rules f, Real x) { return f.Sqrt(f.Subtract({1}, Square(f, x))); }

Real Scale(Rules f, Real x, double factor) {
  return f.Inherit(x.value * factor, f.Multiply(x, f.Approximate({factor}, 0.5)));
}

}  // namespace

Real Radians(Rules f, Real x) { return Scale(f, x, kPi / 180); }
Real Degrees(Rules f, Real x) { return Scale(f, x, 180 / kPi); }
Real Exp(Rules f, Real x) { return Exponential(f, x, std::exp); }
Real Exp2(Rules f, Real x) { return Exponential(f, x, std::exp2); }
Real Log(Rules f, Real x) { return Logarithm(f, x, std::log); }
Real Log2(Rules f, Real x) { return Logarithm(f, x, std::log2); }

Real Pow(Rules f, Real x, Real y) {
  if (x.value == 0 && x.error == 0) {
    // The formula takes the logarithm of 0, for which a driver may give that of a denormal.
    const double tiny = WorkingFormat(f).smallest_normal;
    return {0, std::max(std::pow(tiny, y.lowest()), tiny), OrderDoubts(x, y)};
  }
  return f.Inherit(std::pow(x.value, y.value), Exp2(f, f.Multiply(y, Log2(f, x))));
}

Real InverseSqrt(Rules f, Real x) {
  return f.Approximate(Monotonic(x, [](double value) { return 1 / std::sqrt(value); }), 2);
}

Real Sin(Rules f, Real x) { return Sinusoid(f, x, std::sin(x.value)); }
Real Cos(Rules f, Real x) { return Sinusoid(f, x, std::cos(x.value)); }
Real Tan(Rules f, Real x) { return f.Inherit(std::tan(x.value), f.Divide(Sin(f, x), Cos(f, x))); }

Real Atan2(Rules f, Real y, Real x) {
  Real angle = {std::atan2(y.value, x.value), 0, static_cast<Doubts>(x.doubts | y.doubts)};
  const double radius = std::hypot(x.value, y.value);
  const double blur = std::hypot(x.error, y.error);
  const bool is_at_cut = x.lowest() < 0 && std::fabs(y.value) <= y.error;
  if (blur >= radius || is_at_cut) return WithDoubts(f.Round(angle), kFragile);
  angle.error = std::asin(blur / radius);
  return f.Approximate(angle, f.is_half() ? 5 : 4096);
}

Real Atan(Rules f, Real x) { return Atan2(f, x, {1}); }
Real Asin(Rules f, Real x) { return f.Inherit(std::asin(x.value), Atan2(f, x, OtherSide(f, x))); }
Real Acos(Rules f, Real x) { return f.Inherit(std::acos(x.value), Atan2(f, OtherSide(f, x), x)); }

Real Sinh(Rules f, Real x) {
  return f.Inherit(std::sinh(x.value), f.Multiply(f.Subtract(Exp(f, x), Exp(f, -x)), {0.5}));
}
Real Cosh(Rules f, Real x) {
  return f.Inherit(std::cosh(x.value), f.Multiply(f.Add(Exp(f, x), Exp(f, -x)), {0.5}));
}
Real Tanh(Rules f, Real x) {
  return f.Inherit(std::tanh(x.value), f.Divide(Sinh(f, x), Cosh(f, x)));
}
Real Asinh(Rules f, Real x) {
  return f.Inherit(std::asinh(x.value), Log(f, f.Add(x, f.Sqrt(f.Add(Square(f, x), {1})))));
}
Real Acosh(Rules f, Real x) {
  return f.Inherit(std::acosh(x.value), Log(f, f.Add(x, f.Sqrt(f.Subtract(Square(f, x), {1})))));
}
Real Atanh(Rules f, Real x) {
  return f.Inherit(std::atanh(x.value),
                   f.Multiply(Log(f, f.Divide(f.Add({1}, x), f.Subtract({1}, x))), {0.5}));
}

}  // namespace morph::semantics
