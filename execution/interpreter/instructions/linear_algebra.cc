// Products of vectors and matrices, and GLSL.std.450's geometric and matrix functions. A matrix is
// its columns in order.

#include <array>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "absl/container/inlined_vector.h"
#include "execution/interpreter/instructions/componentwise.h"
#include "execution/interpreter/instructions/families.h"

namespace morph::interpreter {
namespace {

using Reals = absl::InlinedVector<Real, 16>;
using In = const Reals&;

// The function takes the rules and one, two or three whole operands.
template <auto Function>
void OnComposites(const Instruction& op, Invocation& self) {
  const auto in = [&](int n) {
    Reals reals;
    for (uint32_t i = 0; i < op.in[n].count; ++i) {
      reals.push_back(op.floats.Load(self[op.in[n]][i]));
    }
    return reals;
  };
  const Reals result = [&] {
    if constexpr (std::is_invocable_v<decltype(Function), Rules, In>) {
      return Reals{Function(op.floats, in(0))};
    } else if constexpr (std::is_invocable_v<decltype(Function), Rules, In, In>) {
      return Reals{Function(op.floats, in(0), in(1))};
    } else {
      return Reals{Function(op.floats, in(0), in(1), in(2))};
    }
  }();
  for (uint32_t i = 0; i < op.result.count; ++i) self[op.result][i] = op.floats.Store(result[i]);
}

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

// Every product is one of matrices, in which a vector is a row or a column. The literal is the
// length of the rows on the left and of the columns on the right.
void Product(const Instruction& op, Invocation& self) {
  const uint32_t inner = op.literal;
  const uint32_t rows = op.in[0].count / inner;
  // The left is laid out by rows.
  std::array<Real, 16> left;
  std::array<Real, 16> right;
  for (uint32_t i = 0; i < op.in[0].count; ++i) {
    left[i % rows * inner + i / rows] = op.floats.Load(self[op.in[0]][i]);
  }
  for (uint32_t i = 0; i < op.in[1].count; ++i) right[i] = op.floats.Load(self[op.in[1]][i]);
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const uint32_t row = i % rows * inner;
    const uint32_t column = i / rows * inner;
    self[op.result][i] =
        op.floats.Store(op.floats.Dot({&left[row], inner}, {&right[column], inner}));
  }
}

Real Length(Rules f, In v) {
  Real square = f.Dot(v, v);
  if (square.lowest() >= 0) return f.Sqrt(square);
  // A sum of squares is never negative, however large its error.
  return Either(f.Sqrt({square.value, 0, square.doubts}),
                f.Sqrt({square.value + 2 * square.error}));
}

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

size_t Order(In square) { return static_cast<size_t>(std::lround(std::sqrt(square.size()))); }

Real Determinant(Rules f, In m);

Real Cofactor(Rules f, In m, size_t column, size_t row) {
  const size_t n = Order(m);
  Reals minor;
  for (size_t i = 0; i < m.size(); ++i) {
    if (i / n != column && i % n != row) minor.push_back(m[i]);
  }
  return (column + row) % 2 == 0 ? Determinant(f, minor) : -Determinant(f, minor);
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
  return WithDoubts(inverse, UndefinedIf(determinant.value == 0 && determinant.error == 0));
}

}  // namespace

Handler DecodeLinearAlgebra(Decoder&, const Operation& operation, Instruction& op) {
  switch (operation.opcode) {
    case Op::OpVectorTimesScalar:
    case Op::OpMatrixTimesScalar:
    case Op::OpOuterProduct:
      op.literal = 1;
      return Product;
    case Op::OpDot:
    case Op::OpMatrixTimesVector:
      op.literal = op.in[1].count;
      return Product;
    case Op::OpVectorTimesMatrix:
    case Op::OpMatrixTimesMatrix:
      op.literal = op.in[1].rows;
      return Product;
    default:
      break;
  }
  // clang-format off
  switch (GlslInstruction(operation)) {
    case GLSLstd450Length: return OnComposites<Length>;
    case GLSLstd450Distance:
      return OnComposites<[](Rules f, In a, In b) { return Length(f, Difference(f, a, b)); }>;
    case GLSLstd450Normalize: return OnComposites<Normalize>;
    case GLSLstd450Cross: return OnComposites<Cross>;
    case GLSLstd450FaceForward: return OnComposites<FaceForward>;
    case GLSLstd450Reflect: return OnComposites<Reflect>;
    case GLSLstd450Refract:
      if (op.in[2].width != op.result.width) Unsupported("Refract with a ratio of another width");
      return OnComposites<Refract>;
    case GLSLstd450Determinant: return OnComposites<Determinant>;
    case GLSLstd450MatrixInverse: return OnComposites<Inverse>;
    default: return nullptr;
  }
  // clang-format on
}

}  // namespace morph::interpreter
