// OpCooperativeMatrixMulAddKHR. The literal is its Cooperative Matrix Operands, and the details
// hold the number of the result's columns and the length of each sum.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/semantics/float_format.h"
#include "execution/interpreter/instructions/cooperative_matrices.h"

namespace morph::interpreter {
namespace {

using Operands = spv::CooperativeMatrixOperandsMask;
using Wide = __int128;

// What one element of the result is made of.
struct Terms {
  const Cell& a(uint32_t k) const { return row[k]; }
  const Cell& b(uint32_t k) const { return column[size_t{k} * columns]; }

  const Cell* row;
  const Cell* column;
  uint32_t columns;
  uint32_t length;
  const Cell& c;
};

// Vulkan leaves the order and the precision open. We take each step to be no worse than one unit
// in the last place of the narrowest of the types.
Cell FloatElement(const Instruction& op, const Terms& terms) {
  const FloatRules narrowest = {
      .width = std::min({op.in[0].width, op.in[1].width, op.in[2].width, op.result.width})};
  const semantics::FloatFormat& format = StoredFormat(narrowest);
  const auto load = [&](const Cell& cell, uint32_t operand) {
    return FloatRules{.width = op.in[operand].width}.Load(cell);
  };
  Real sum = load(terms.c, 2);
  sum.expression = {};
  double reach = std::fabs(sum.value);
  for (uint32_t k = 0; k < terms.length; ++k) {
    const Real a = load(terms.a(k), 0);
    const Real b = load(terms.b(k), 1);
    sum.value += a.value * b.value;
    sum.error += std::fabs(a.value) * b.error + std::fabs(b.value) * a.error + a.error * b.error;
    sum.doubts |= a.doubts | b.doubts;
    reach += std::fabs(a.value * b.value);
  }
  reach += sum.error;
  // A term is rounded once as a product, and then in each sum. Any of those may be flushed to 0.
  const uint32_t roundings = terms.length + 2;
  double growth = 1;
  for (uint32_t i = 0; i < roundings; ++i) growth *= 1 + format.epsilon;
  sum.error += (growth - 1) * reach + 2 * roundings * format.smallest_normal;
  sum.doubts |= FragileIf(!(growth * reach <= format.largest));
  const FloatRules rules = {.width = op.result.width};
  return rules.Store(rules.Round(sum));
}

Cell IntegerElement(const Instruction& op, const Terms& terms) {
  const auto has = [&](Operands bit) { return (op.literal & static_cast<uint32_t>(bit)) != 0; };
  Doubts doubts = 0;
  const auto load = [&](const Cell& cell, uint32_t operand, Operands sign) {
    const Int x(cell, op.in[operand].width);
    doubts |= x.doubts;
    return has(sign) ? Wide{x.s()} : Wide{x.u};
  };
  const uint64_t mask = Mask(op.result.width);
  const bool is_signed = has(Operands::MatrixResultSignedComponentsKHR);
  const Wide highest = is_signed ? mask >> 1 : mask;
  const Wide lowest = is_signed ? -highest - 1 : 0;
  // In some order, all the products of one sign are added first.
  Wide gains = 0;
  Wide losses = 0;
  uint64_t wrapped = 0;
  bool may_overflow = false;
  for (uint32_t k = 0; k < terms.length; ++k) {
    Wide product = 0;
    may_overflow |=
        __builtin_mul_overflow(load(terms.a(k), 0, Operands::MatrixASignedComponentsKHR),
                               load(terms.b(k), 1, Operands::MatrixBSignedComponentsKHR), &product);
    wrapped += static_cast<uint64_t>(product);
    Wide& side = product > 0 ? gains : losses;
    may_overflow |= __builtin_add_overflow(side, product, &side);
  }
  const Wide c = load(terms.c, 2, Operands::MatrixCSignedComponentsKHR);
  if (!has(Operands::SaturatingAccumulationKHR)) {
    return Result((wrapped + static_cast<uint64_t>(c)) & mask, doubts);
  }
  if (may_overflow || gains > highest || losses < lowest) return kPoisonCell;
  // A driver may or may not bring C to the result's type before it adds.
  return Result(static_cast<uint64_t>(std::clamp(gains + losses + c, lowest, highest)) & mask,
                doubts | FragileIf(c < lowest || c > highest));
}

void MultiplyAndAdd(const Instruction& op, const Group& group) {
  const MatrixTeam team(group);
  const auto [columns, length] = op.details;
  team.first().budget->Work(uint64_t{16} * op.result.count * length);
  const std::vector<Cell> a = team.Gather(op.in[0]);
  const std::vector<Cell> b = team.Gather(op.in[1]);
  std::vector<Cell> sums = team.Gather(op.in[2]);
  for (size_t i = 0; i < sums.size(); ++i) {
    const Terms terms = {&a[i / columns * length], &b[i % columns], columns, length, sums[i]};
    sums[i] = op.result.is_float ? FloatElement(op, terms) : IntegerElement(op, terms);
  }
  team.Scatter(sums, op.result);
}

}  // namespace

Handler DecodeMatrixProduct(Decoder& decoder, const Operation& operation, Instruction& op) {
  const auto size_of = [&](Inst value) { return SizeOfMatrix(decoder, value.type()); };
  const MatrixSize a = size_of(operation.operand(at::OpCooperativeMatrixMulAddKHR::kA));
  const MatrixSize b = size_of(operation.operand(at::OpCooperativeMatrixMulAddKHR::kB));
  for (Inst sum : {operation.inst, operation.operand(at::OpCooperativeMatrixMulAddKHR::kC)}) {
    if (a.columns != b.rows || size_of(sum).rows != a.rows || size_of(sum).columns != b.columns) {
      BadCase("the specialized sizes of cooperative matrices do not fit their product");
    }
  }
  for (uint32_t i = 0; i < 3; ++i) {
    if (op.in[i].is_float != op.result.is_float) {
      Unsupported("a product of cooperative matrices of both integers and floats");
    }
  }
  op.literal = operation.word(at::OpCooperativeMatrixMulAddKHR::kC + 1);
  op.details = {b.columns, a.columns};
  return RunTogether(op, Scope::kSubgroup, MultiplyAndAdd);
}

}  // namespace morph::interpreter
