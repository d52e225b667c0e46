// GLSL.std.450's exponential and trigonometric functions, with the precision that Vulkan asks of
// each.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "execution/interpreter/instructions/componentwise.h"
#include "execution/interpreter/instructions/families.h"

namespace morph::interpreter {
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

Real WithError(Real x, double error) {
  x.error += error;
  return x;
}

Real Exponential(Rules f, Real x, double (*function)(double)) {
  return f.Approximate(Monotonic(x, function), (f.width == 16 ? 1 : 3) + 2 * std::fabs(x.value));
}
Real Exp(Rules f, Real x) { return Exponential(f, x, std::exp); }
Real Exp2(Rules f, Real x) { return Exponential(f, x, std::exp2); }

Real Logarithm(Rules f, Real x, double (*function)(double)) {
  Real y = WithDoubts(Monotonic(x, function), UndefinedIf(x.highest() <= 0));
  if (x.highest() >= 0.5 && x.lowest() <= 2) y.error += f.is_half() ? 0x1p-7 : 0x1p-21;
  return f.Approximate(y, 3);
}
Real Log(Rules f, Real x) { return Logarithm(f, x, std::log); }
Real Log2(Rules f, Real x) { return Logarithm(f, x, std::log2); }

Real Pow(Rules f, Real x, Real y) {
  if (x.value == 0 && x.error == 0) {
    return {0, 0, static_cast<Doubts>(OrderDoubts(x, y) | UndefinedIf(y.highest() <= 0))};
  }
  return f.Inherit(std::pow(x.value, y.value), Exp2(f, f.Multiply(y, Log2(f, x))));
}

Real InverseSqrt(Rules f, Real x) {
  const Real y = Monotonic(x, [](double value) { return 1 / std::sqrt(value); });
  return f.Approximate(WithDoubts(y, UndefinedIf(x.highest() <= 0)), 2);
}

// Vulkan promises nothing outside -pi to pi.
Real Sinusoid(Rules f, Real x, double value) {
  const bool is_outside = std::fabs(x.value) > static_cast<float>(kPi);
  return f.Round(WithDoubts(WithError({value, x.error, x.doubts}, f.is_half() ? 0x1p-7 : 0x1p-11),
                            FragileIf(is_outside)));
}
Real Sin(Rules f, Real x) { return Sinusoid(f, x, std::sin(x.value)); }
Real Cos(Rules f, Real x) { return Sinusoid(f, x, std::cos(x.value)); }
Real Tan(Rules f, Real x) { return f.Inherit(std::tan(x.value), f.Divide(Sin(f, x), Cos(f, x))); }

Real Atan2(Rules f, Real y, Real x) {
  Real angle = {std::atan2(y.value, x.value), 0, static_cast<Doubts>(x.doubts | y.doubts)};
  const double radius = std::hypot(x.value, y.value);
  const double blur = std::hypot(x.error, y.error);
  if (radius == 0 && blur == 0) return WithDoubts(angle, kUndefined);
  const bool is_at_cut = x.lowest() < 0 && std::fabs(y.value) <= y.error;
  if (blur >= radius || is_at_cut) return WithDoubts(f.Round(angle), kFragile);
  angle.error = std::asin(blur / radius);
  return f.Approximate(angle, f.is_half() ? 5 : 4096);
}
Real Atan(Rules f, Real x) { return Atan2(f, x, {1}); }

Real Square(Rules f, Real x) { return f.Multiply(x, x); }
Real OtherSide(Rules f, Real x) { return f.Sqrt(f.Subtract({1}, Square(f, x))); }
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
  const Real formula = f.Multiply(Log(f, f.Divide(f.Add({1}, x), f.Subtract({1}, x))), {0.5});
  return WithDoubts(f.Inherit(std::atanh(x.value), formula), UndefinedIf(Abs(x).lowest() >= 1));
}

Real Scale(Rules f, Real x, double factor) {
  return f.Inherit(x.value * factor, f.Multiply(x, f.Approximate({factor}, 0.5)));
}

}  // namespace

// clang-format off
Handler DecodeElementaryFunction(Decoder&, const Operation& operation, Instruction&) {
  switch (GlslInstruction(operation)) {
    case GLSLstd450Radians: return OnFloats<[](Rules f, Real x) { return Scale(f, x, kPi / 180); }>;
    case GLSLstd450Degrees: return OnFloats<[](Rules f, Real x) { return Scale(f, x, 180 / kPi); }>;
    case GLSLstd450Sin: return OnFloats<Sin>;
    case GLSLstd450Cos: return OnFloats<Cos>;
    case GLSLstd450Tan: return OnFloats<Tan>;
    case GLSLstd450Asin: return OnFloats<Asin>;
    case GLSLstd450Acos: return OnFloats<Acos>;
    case GLSLstd450Atan: return OnFloats<Atan>;
    case GLSLstd450Atan2: return OnFloats<Atan2>;
    case GLSLstd450Sinh: return OnFloats<Sinh>;
    case GLSLstd450Cosh: return OnFloats<Cosh>;
    case GLSLstd450Tanh: return OnFloats<Tanh>;
    case GLSLstd450Asinh: return OnFloats<Asinh>;
    case GLSLstd450Acosh: return OnFloats<Acosh>;
    case GLSLstd450Atanh: return OnFloats<Atanh>;
    case GLSLstd450Pow: return OnFloats<Pow>;
    case GLSLstd450Exp: return OnFloats<Exp>;
    case GLSLstd450Exp2: return OnFloats<Exp2>;
    case GLSLstd450Log: return OnFloats<Log>;
    case GLSLstd450Log2: return OnFloats<Log2>;
    case GLSLstd450Sqrt: return OnFloats<[](Rules f, Real x) { return f.Sqrt(x); }>;
    case GLSLstd450InverseSqrt: return OnFloats<InverseSqrt>;
    default: return nullptr;
  }
}
// clang-format on

}  // namespace morph::interpreter
