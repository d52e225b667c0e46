// GLSL.std.450's exponential and trigonometric functions, with the precision that Vulkan asks of
// each.

#ifndef CORE_SEMANTICS_ELEMENTARY_FUNCTIONS_H_
#define CORE_SEMANTICS_ELEMENTARY_FUNCTIONS_H_

#include "core/semantics/componentwise.h"

namespace morph::semantics {

Real Radians(Rules f, Real x);
Real Degrees(Rules f, Real x);
Real Exp(Rules f, Real x);
Real Exp2(Rules f, Real x);
Real Log(Rules f, Real x);
Real Log2(Rules f, Real x);
Real Pow(Rules f, Real x, Real y);
Real InverseSqrt(Rules f, Real x);
Real Sin(Rules f, Real x);
Real Cos(Rules f, Real x);
Real Tan(Rules f, Real x);
Real Asin(Rules f, Real x);
Real Acos(Rules f, Real x);
Real Atan(Rules f, Real x);
Real Atan2(Rules f, Real y, Real x);
Real Sinh(Rules f, Real x);
Real Cosh(Rules f, Real x);
Real Tanh(Rules f, Real x);
Real Asinh(Rules f, Real x);
Real Acosh(Rules f, Real x);
Real Atanh(Rules f, Real x);

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_ELEMENTARY_FUNCTIONS_H_
