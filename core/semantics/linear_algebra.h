// Products of vectors and matrices, and GLSL.std.450's geometric and matrix functions. A matrix is
// its columns in order.

#ifndef CORE_SEMANTICS_LINEAR_ALGEBRA_H_
#define CORE_SEMANTICS_LINEAR_ALGEBRA_H_

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "core/semantics/componentwise.h"

namespace morph::semantics {

using Reals = absl::InlinedVector<Real, 16>;
using In = const Reals&;

Reals LoadAll(const Computation& op, int operand, const Cell* cells);

// The function takes the rules and one, two or three whole operands.
template <auto Function>
void OnComposites(const Computation& op, Cell* cells) {
  const Reals result{
      CallWithOperands<Function>([&](int n) { return LoadAll(op, n, cells); }, op.floats)};
  for (uint32_t i = 0; i < op.result.count; ++i) {
    cells[op.result.slot + i] = op.floats.Store(result[i]);
  }
}

// Each component of the first operand times each of the second.
void OuterProduct(const Computation& op, Cell* cells);
// These sum over the second operand, or over each of its columns.
void TimesVector(const Computation& op, Cell* cells);
void TimesMatrix(const Computation& op, Cell* cells);

Real Length(Rules f, In v);
Real Distance(Rules f, In a, In b);
Reals Normalize(Rules f, In v);
Reals Cross(Rules f, In a, In b);
Reals FaceForward(Rules f, In n, In incident, In reference);
Reals Reflect(Rules f, In incident, In n);
Reals Refract(Rules f, In incident, In n, In ratio);
Real Determinant(Rules f, In m);
Reals Inverse(Rules f, In m);
Cell IsInvertible(const Computation& op, const Cell* cells, uint32_t);

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_LINEAR_ALGEBRA_H_
