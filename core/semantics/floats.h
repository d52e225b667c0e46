// Remainders and comparisons of floats, and GLSL.std.450's common functions.

#ifndef CORE_SEMANTICS_FLOATS_H_
#define CORE_SEMANTICS_FLOATS_H_

#include <cmath>

#include "core/semantics/componentwise.h"

namespace morph::semantics {

inline double Floor(double x) { return std::floor(x); }
inline double Ceil(double x) { return std::ceil(x); }
inline double Trunc(double x) { return std::trunc(x); }
inline double RoundEven(double x) { return std::nearbyint(x); }

template <double (*Function)(double)>
Real Stepped(Rules, Real x) {
  return Stepwise(x, Function);
}

template <typename Relation, bool IfUnordered>
Cell Compare(Rules f, Real a, Real b) {
  const bool is_unordered = std::isunordered(a.value, b.value);
  return Result(is_unordered ? IfUnordered : Relation()(a.value, b.value), f.CompareDoubts(a, b));
}

Real Round(Rules, Real x);
Real FRem(Rules f, Real x, Real y);
Real FMod(Rules f, Real x, Real y);
Real FMin(Rules, Real a, Real b);
Real FMax(Rules, Real a, Real b);
Real FClamp(Rules, Real x, Real low, Real high);
Real Mix(Rules f, Real x, Real y, Real a);
Real FSign(Rules f, Real x);
Real Step(Rules f, Real edge, Real x);
Real SmoothStep(Rules f, Real low, Real high, Real x);
Real Fma(Rules f, Real a, Real b, Real c);

void Ldexp(const Computation& op, Cell* cells);
Cell LdexpFits(const Computation& op, const Cell* cells, uint32_t i);
// The significands, and then the exponents.
void Frexp(const Computation& op, Cell* cells);
// The fractions, and then the whole parts.
void Modf(const Computation& op, Cell* cells);

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_FLOATS_H_
