#include "core/semantics/integers.h"

#include <algorithm>
#include <cstdint>

namespace morph::semantics {
namespace {

uint64_t FieldMask(Int offset, Int count) {
  return count.u == 0 || count.u > 64 ? 0 : Mask(count.u) << offset.u % 64;
}

struct Dot {
  Dot(const Computation& op, const Cell* cells, bool is_first_signed, bool is_second_signed)
      : highest(Mask(is_first_signed ? op.result.width - 1 : op.result.width)),
        lowest(is_first_signed ? -highest - 1 : 0) {
    const bool is_packed = op.in[0].count == 1;
    const auto factor = [&](const Value& vector, uint32_t i, bool is_signed) -> Wide {
      Int x = Component(vector, is_packed ? 0 : i, cells);
      doubts |= x.doubts;
      if (is_packed) x = {{x.u >> 8 * i & 0xFF}, 8};
      return is_signed ? Wide{x.s()} : Wide{x.u};
    };
    for (uint32_t i = 0; i < (is_packed ? 4 : op.in[0].count); ++i) {
      Wide product = 0;
      overflows |= __builtin_mul_overflow(factor(op.in[0], i, is_first_signed),
                                          factor(op.in[1], i, is_second_signed), &product);
      overflows |= __builtin_add_overflow(sum, product, &sum);
      overflows |= std::min(product, sum) < lowest || std::max(product, sum) > highest;
    }
  }

  Wide highest;
  Wide lowest;
  Wide sum = 0;
  bool overflows = false;
  Doubts doubts = 0;
};

}  // namespace

void BitFieldInsert(const Computation& op, Cell* cells) {
  const Int offset = Component(op.in[2], 0, cells);
  const Int count = Component(op.in[3], 0, cells);
  const uint64_t field = FieldMask(offset, count) & Mask(op.result.width);
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Int base = Component(op.in[0], i, cells);
    const Int insert = Component(op.in[1], i, cells);
    cells[op.result.slot + i] = Result((base.u & ~field) | (insert.u << offset.u % 64 & field),
                                       base.doubts | insert.doubts | offset.doubts | count.doubts);
  }
}

template <bool IsSigned>
void BitFieldExtract(const Computation& op, Cell* cells) {
  const Int offset = Component(op.in[1], 0, cells);
  const Int count = Component(op.in[2], 0, cells);
  const uint64_t field = FieldMask(offset, count);
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Int base = Component(op.in[0], i, cells);
    uint64_t bits = (base.u & field) >> offset.u % 64;
    if (IsSigned && field != 0) bits = SignExtend(bits, count.u) & Mask(op.result.width);
    cells[op.result.slot + i] = Result(bits, base.doubts | offset.doubts | count.doubts);
  }
}

template <bool IsFirstSigned, bool IsSecondSigned>
void DotProduct(const Computation& op, Cell* cells) {
  Dot dot(op, cells, IsFirstSigned, IsSecondSigned);
  if (op.in[2].count != 0 && !dot.overflows) {
    const Int accumulator = Component(op.in[2], 0, cells);
    dot.sum += IsFirstSigned ? Wide{accumulator.s()} : Wide{accumulator.u};
    dot.sum = std::clamp(dot.sum, dot.lowest, dot.highest);
    dot.doubts |= accumulator.doubts;
  }
  cells[op.result.slot] =
      Result(static_cast<uint64_t>(dot.sum) & Mask(op.result.width), dot.doubts);
}

template <bool IsFirstSigned, bool IsSecondSigned>
Cell DotProductFits(const Computation& op, const Cell* cells, uint32_t) {
  const Dot dot(op, cells, IsFirstSigned, IsSecondSigned);
  return Result(!dot.overflows, dot.doubts);
}

template void BitFieldExtract<false>(const Computation&, Cell*);
template void BitFieldExtract<true>(const Computation&, Cell*);
template void DotProduct<false, false>(const Computation&, Cell*);
template void DotProduct<true, false>(const Computation&, Cell*);
template void DotProduct<true, true>(const Computation&, Cell*);
template Cell DotProductFits<false, false>(const Computation&, const Cell*, uint32_t);
template Cell DotProductFits<true, false>(const Computation&, const Cell*, uint32_t);
template Cell DotProductFits<true, true>(const Computation&, const Cell*, uint32_t);

}  // namespace morph::semantics
