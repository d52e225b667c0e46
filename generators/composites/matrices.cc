// observe(transpose(A) * outerProduct(u, -v) * w);
//
// A chain of products of matrices, vectors and scalars of any shape. An operand is hidden or
// constant, and may be null, an identity, negated, transposed or selected. All numbers are small
// and whole, so that results are exact.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "generator/generator.h"
#include "generators/composites/composer.h"

namespace morph::generator::composites {
namespace {

// Column by column.
using Entries = std::array<int, 16>;

enum class Form { kHidden, kConstant, kSparse, kZero, kUnit, kNegated, kTransposed, kSelected };

// A scalar has one row and one column, and a vector one column.
uint32_t ColumnsOf(Type type) { return IsMatrix(type) ? type.component_count() : 1; }
uint32_t RowsOf(Type type) { return LanesOf(IsMatrix(type) ? type.component(0) : type); }

class Products {
 public:
  explicit Products(ProbeBuilder& b)
      : b_(b),
        random_(b.random()),
        scalar_(DrawFloat(b)),
        largest_(scalar_.width() == 16 ? 4 : 9),
        allows_null_(b.ProgramRandom(1).Percent(60)) {
    using enum Form;
    constexpr std::array kForms = {kHidden,   kHidden,   kHidden,     kHidden,  kConstant,
                                   kConstant, kConstant, kSparse,     kSparse,  kZero,
                                   kUnit,     kNegated,  kTransposed, kSelected};
    forms_[0] = random_.Pick(kForms);
    forms_[1] = forms_[0] != kZero && random_.Percent(30) ? forms_[0] : random_.Pick(kForms);
  }

  void Run() {
    const uint32_t rows = DrawSize();
    const uint32_t columns = random_.Percent(45) ? 1 : random_.Percent(35) ? rows : DrawSize();
    bound_ = largest_;
    Inst value = columns == rows && random_.Percent(40) ? Inverse(rows)
                                                        : Operand(Shape(rows, columns), forms_[0]);
    const double limit = scalar_.width() == 16 ? 2048 : 1 << 22;
    for (uint32_t count = random_.Pick(std::array{1, 1, 2, 2, 3});
         count > 0 && !value.type().is_scalar() && bound_ * largest_ * 4 <= limit; --count) {
      value = IsMatrix(value.type()) ? OnMatrix(value, limit) : OnVector(value);
      if (random_.Percent(5)) b_.Decorate(value, spv::Decoration::NoContraction);
    }
    if (!IsMatrix(value.type()) || random_.Percent(70)) return b_.Observe(value);
    b_.Observe(b_.Extract(value, random_.Pick(AllPaths(value.type()))));
    b_.Observe(b_.Extract(value, random_.Pick(AllPaths(value.type()))));
  }

 private:
  uint32_t DrawSize() { return random_.Pick(std::array{2, 2, 3, 3, 4}); }

  Type Shape(uint32_t rows, uint32_t columns) {
    const Type column = b_.Vector(scalar_, rows);
    return columns == 1 ? column : b_.Matrix(column, columns);
  }

  Entries DrawEntries() {
    Entries entries;
    for (int& entry : entries) {
      entry = static_cast<int>(random_.Between(1, largest_));
      if (random_.Percent(40)) entry = -entry;
    }
    return entries;
  }

  // A matrix with a determinant that is a power of two, by adding columns to each other.
  Entries DrawInvertible(uint32_t size) {
    std::vector<uint32_t> rows(size);
    std::iota(rows.begin(), rows.end(), 0);
    random_.Shuffle(rows);
    Entries entries = {};
    for (uint32_t i = 0; i < size; ++i) {
      entries[4 * i + rows[i]] = random_.Pick(std::array{1, 1, -1, 2});
    }
    for (uint32_t step = 0; step < 3 * size; ++step) {
      const uint32_t to = random_.Below(size), from = (to + random_.Between(1, size - 1)) % size;
      const int factor = random_.Pick(std::array{1, -1, 2});
      Entries next = entries;
      for (uint32_t row = 0; row < size; ++row) next[4 * to + row] += factor * next[4 * from + row];
      if (std::ranges::all_of(next, [&](int x) { return std::abs(x) <= largest_ / 2; })) {
        entries = next;
      }
    }
    return entries;
  }

  Inst Constant(Type type, const Entries& entries, uint32_t first = 0) {
    bool is_zero = true;
    for (uint32_t i = 0; i < CountScalars(type); ++i) {
      is_zero &= entries[first + i / RowsOf(type) * 4 + i % RowsOf(type)] == 0;
    }
    if (is_zero && allows_null_ && random_.Percent(type.is_scalar() ? 30 : 65)) {
      return b_.Null(type);
    }
    if (type.is_scalar()) return b_.Number(type, entries[first]);
    SmallVector<Inst> parts;
    for (uint32_t i = 0; i < type.component_count(); ++i) {
      parts.push_back(Constant(type.component(i), entries, first + (IsMatrix(type) ? 4 * i : i)));
    }
    return b_.Composite(type, parts);
  }

  Inst Hidden(Type type) {
    if (random_.Percent(CountScalars(type) > 4 ? 80 : 25)) {
      return HiddenChoice(b_, {Constant(type, DrawEntries()), Constant(type, DrawEntries())});
    }
    if (!IsMatrix(type)) {
      return b_.Hidden(
          type, [&](uint32_t, uint32_t) { return FloatBits(DrawEntries()[0], scalar_.width()); });
    }
    Args columns;
    while (columns.size() < ColumnsOf(type)) columns.emplace_back(Hidden(type.component(0)));
    return b_.Emit(Op::OpCompositeConstruct, type, columns);
  }

  // With zeros in a whole column, or here and there.
  Entries DrawSparse(Type type) {
    Entries entries = DrawEntries();
    if (IsMatrix(type) && random_.Percent(60)) {
      std::fill_n(&entries[size_t{4} * random_.Below(ColumnsOf(type))], 4, 0);
    } else if (!type.is_scalar()) {
      for (int& entry : entries) entry *= random_.Percent(60);
    }
    return entries;
  }

  // An identity matrix or a unit vector, or nearly.
  Entries DrawUnit(Type type) {
    Entries entries = {};
    const uint32_t turn = IsMatrix(type) && random_.Percent(75) ? 0 : random_.Below(RowsOf(type));
    for (uint32_t i = 0; i < 4; ++i) entries[4 * i + (i + turn) % 4] = 1;
    if (random_.Percent(35)) {
      const uint32_t row = random_.Below(RowsOf(type));
      entries[row] = random_.Pick(std::array{1, 1, -1, 2});
    }
    return entries;
  }

  Inst Transpose(Inst matrix) {
    const Type type = Shape(ColumnsOf(matrix.type()), RowsOf(matrix.type()));
    return b_.Emit(Op::OpTranspose, type, {matrix});
  }

  Inst Operand(Type type, Form form) {
    switch (form) {
      case Form::kConstant:
        return Constant(type, DrawEntries());
      case Form::kSparse:
        return Constant(type, DrawSparse(type));
      case Form::kZero:
        return Constant(type, {});
      case Form::kUnit:
        return Constant(type, DrawUnit(type));
      case Form::kNegated:
      case Form::kTransposed:
        if (!IsMatrix(type)) return b_.Emit(Op::OpFNegate, type, {Hidden(type)});
        return Transpose(Operand(Shape(ColumnsOf(type), RowsOf(type)),
                                 random_.Percent(70) ? Form::kHidden : Form::kSparse));
      case Form::kSelected:
        return Selected(type);
      case Form::kHidden:
        break;
    }
    return Hidden(type);
  }

  Inst Selected(Type type) {
    const bool takes_scalar = b_.features().version >= Version(1, 4);
    if (IsMatrix(type) && !takes_scalar) return Hidden(type);
    const bool is_scalar = IsMatrix(type) || (takes_scalar && random_.Coin());
    const Inst condition = b_.HiddenBelow(b_.Vector(b_.Bool(), is_scalar ? 1 : LanesOf(type)), 2);
    return b_.Emit(Op::OpSelect, type,
                   {condition, Constant(type, DrawEntries()), Constant(type, DrawSparse(type))});
  }

  Inst Inverse(uint32_t size) {
    const Type type = Shape(size, size);
    Inst matrix = Constant(type, DrawInvertible(size));
    if (random_.Percent(70))
      matrix = HiddenChoice(b_, {matrix, Constant(type, DrawInvertible(size))});
    if (random_.Percent(20)) matrix = Transpose(matrix);
    bound_ *= bound_ * size;
    return b_.Emit(GLSLstd450MatrixInverse, type, {matrix});
  }

  // The value times a new operand of that shape, or that times the value.
  Inst Times(Op opcode, Type result, Inst value, Type other, bool is_first) {
    const bool is_square = other == value.type() && bound_ == largest_ && random_.Percent(15);
    const Inst operand = is_square ? value : Operand(other, forms_[1]);
    bound_ *= largest_ * (other.is_scalar() || opcode == Op::OpOuterProduct ? 1 : 4);
    return b_.Emit(opcode, result, {is_first ? value : operand, is_first ? operand : value});
  }

  Inst OnVector(Inst vector) {
    const Type type = vector.type();
    const uint32_t length = LanesOf(type), size = DrawSize();
    switch (random_.Below(7)) {
      case 0:
      case 1:
        return Times(Op::OpVectorTimesScalar, type, vector, scalar_, true);
      case 2:
        return Times(Op::OpDot, scalar_, vector, type, random_.Coin());
      case 3:
        return Times(Op::OpMatrixTimesVector, Shape(size, 1), vector, Shape(size, length), false);
      case 4:
      case 5:
        return Times(Op::OpVectorTimesMatrix, Shape(size, 1), vector, Shape(length, size), true);
      default:
        const bool is_first = random_.Coin();
        return Times(Op::OpOuterProduct, is_first ? Shape(length, size) : Shape(size, length),
                     vector, Shape(size, 1), is_first);
    }
  }

  Inst OnMatrix(Inst matrix, double limit) {
    const Type type = matrix.type();
    const uint32_t rows = RowsOf(type), columns = ColumnsOf(type);
    const uint32_t size = random_.Percent(30) ? rows : DrawSize();
    double terms = 1;
    for (uint32_t i = 1; i <= rows; ++i) terms *= i * bound_;
    if (rows == columns && terms <= limit && random_.Percent(25)) {
      return b_.Emit(GLSLstd450Determinant, scalar_, {matrix});
    }
    switch (random_.Below(8)) {
      case 0:
        return Times(Op::OpMatrixTimesScalar, type, matrix, scalar_, true);
      case 1:
      case 2:
        return Times(Op::OpMatrixTimesVector, Shape(rows, 1), matrix, Shape(columns, 1), true);
      case 3:
        return Times(Op::OpVectorTimesMatrix, Shape(columns, 1), matrix, Shape(rows, 1), false);
      case 4:
        return Times(Op::OpMatrixTimesMatrix, Shape(rows, size), matrix, Shape(columns, size),
                     true);
      case 5:
        return Times(Op::OpMatrixTimesMatrix, Shape(size, columns), matrix, Shape(size, rows),
                     false);
      default:
        return Transpose(matrix);
    }
  }

  ProbeBuilder& b_;
  Random& random_;
  Type scalar_;
  // Of an operand's entries.
  int largest_;
  bool allows_null_;
  // Of the first operand, and of the others.
  std::array<Form, 2> forms_;
  // Of the entries so far.
  double bound_ = 0;
};

bool Generate(ProbeBuilder& b) {
  Products(b).Run();
  return true;
}

const RegisterGenerator kGenerator({
    .name = "matrices",
    .summary = "Products, transposes, determinants and inverses of small whole numbers.",
    .family = "composites",
    .weight = 6,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::composites
