#include "core/semantics/linear_algebra.h"

#include <array>
#include <cmath>
#include <cstdint>

namespace morph::semantics {
namespace {

Reals Scaled(Rules f, Reals v, const Real& factor) {
  for (Real& x : v) x = f.Multiply(x, factor);
  return v;
}

Reals Difference(Rules f, Reals a, In b) {
  for (size_t i = 0; i < a.size(); ++i) a[i] = f.Subtract(a[i], b[i]);
  return a;
}

Reals WithDoubts(Reals v, Doubts doubts) {
  for (Real& x : v) x.doubts |= doubts;
  return v;
}

// Every product is one of matrices, in which a vector is a row or a column. `inner` is the length
// of the rows on the left and of the columns on the right.
void Product(const Computation& op, Cell* cells, uint32_t inner) {
  const uint32_t rows = op.in[0].count / inner;
  // The left is laid out by rows.
  std::array<Real, 16> left;
  std::array<Real, 16> right;
  for (uint32_t i = 0; i < op.in[0].count; ++i) {
    left[i % rows * inner + i / rows] = op.floats.Load(cells[op.in[0].slot + i]);
  }
  for (uint32_t i = 0; i < op.in[1].count; ++i) right[i] = op.floats.Load(cells[op.in[1].slot + i]);
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const uint32_t row = i % rows * inner;
    const uint32_t column = i / rows * inner;
    cells[op.result.slot + i] =
        op.floats.Store(op.floats.Dot({&left[row], inner}, {&right[column], inner}));
  }
}

size_t Order(In square) { return static_cast<size_t>(std::lround(std::sqrt(square.size()))); }

Real Cofactor(Rules f, In m, size_t column, size_t row) {
  const size_t n = Order(m);
  Reals minor;
  for (size_t i = 0; i < m.size(); ++i) {
    if (i / n != column && i % n != row) minor.push_back(m[i]);
  }
  return (column + row) % 2 == 0 ? Determinant(f, minor) : -Determinant(f, minor);
}

}  // namespace

Reals LoadAll(const Computation& op, int operand, const Cell* cells) {
  const Value& value = op.in[operand];
  // Refract's ratio may have a width of its own.
  FloatRules rules = op.floats;
  rules.width = value.width;
  Reals reals;
  for (uint32_t i = 0; i < value.count; ++i) reals.push_back(rules.Load(cells[value.slot + i]));
  if (value.width <= op.floats.width) return reals;
  for (Real& x : reals) x = op.floats.Round(x);
  return reals;
}

void OuterProduct(const Computation& op, Cell* cells) { Product(op, cells, 1); }
void TimesVector(const Computation& op, Cell* cells) { Product(op, cells, op.in[1].count); }
void TimesMatrix(const Computation& op, Cell* cells) { Product(op, cells, op.in[1].rows); }

Real Length(Rules f, In v) {
  Real square = f.Dot(v, v);
  if (square.lowest() >= 0) return f.Sqrt(square);
  // A sum of squares is never negative, however large its error.
  return Either(f.Sqrt({square.value, 0, square.doubts}),
                f.Sqrt({square.value + 2 * square.error}));
}

Real Distance(Rules f, In a, In b) { return Length(f, Difference(f, a, b)); }

Reals Normalize(Rules f, In v) {
  const Real length = Length(f, v);
  Reals unit;
  for (const Real& x : v) unit.push_back(f.Divide(x, length));
  return unit;
}

Reals Cross(Rules f, In a, In b) {
  Reals result;
  for (size_t i = 0; i < 3; ++i) {
    const size_t j = (i + 1) % 3;
    const size_t k = (i + 2) % 3;
    result.push_back(f.Subtract(f.Multiply(a[j], b[k]), f.Multiply(b[j], a[k])));
  }
  return result;
}

Reals FaceForward(Rules f, In n, In incident, In reference) {
  const Real facing = f.Dot(reference, incident);
  return WithDoubts(Scaled(f, n, {facing.value < 0 ? 1.0 : -1.0}), OrderDoubts(facing, {0}));
}

Reals Reflect(Rules f, In incident, In n) {
  return Difference(f, incident, Scaled(f, n, f.Multiply({2}, f.Dot(n, incident))));
}

Reals Refract(Rules f, In incident, In n, In ratio) {
  const Real& eta = ratio[0];
  const Real cosine = f.Dot(n, incident);
  const Real k = f.Subtract(
      {1}, f.Multiply(f.Multiply(eta, eta), f.Subtract({1}, f.Multiply(cosine, cosine))));
  if (k.value < 0) return WithDoubts(Reals(n.size()), OrderDoubts(k, {0}));
  return Difference(f, Scaled(f, incident, eta),
                    Scaled(f, n, f.Add(f.Multiply(eta, cosine), f.Sqrt(k))));
}

// Vulkan leaves the method open, so this allows for expansion along any row or column.
Real Determinant(Rules f, In m) {
  const size_t n = Order(m);
  if (n == 1) return m[0];
  if (n == 2) return f.Subtract(f.Multiply(m[0], m[3]), f.Multiply(m[2], m[1]));
  Reals terms;
  for (size_t i = 0; i < m.size(); ++i) {
    terms.push_back(f.Multiply(m[i], Cofactor(f, m, i / n, i % n)));
  }
  Real result = f.Sum({terms.data(), n});
  for (size_t line = 0; line < n; ++line) {
    Reals row;
    for (size_t column = 0; column < n; ++column) row.push_back(terms[column * n + line]);
    result = Either(Either(result, f.Sum(row)), f.Sum({&terms[line * n], n}));
  }
  return result;
}

Reals Inverse(Rules f, In m) {
  const size_t n = Order(m);
  const Real determinant = Determinant(f, m);
  Reals inverse;
  for (size_t i = 0; i < m.size(); ++i) {
    inverse.push_back(f.Divide(Cofactor(f, m, i % n, i / n), determinant));
  }
  return inverse;
}

Cell IsInvertible(const Computation& op, const Cell* cells, uint32_t) {
  const Real determinant = Determinant(op.floats, LoadAll(op, 0, cells));
  return Result(determinant.value != 0, OrderDoubts(determinant, {0}));
}

}  // namespace morph::semantics
