// The integer operations that take more than a line.

#ifndef CORE_SEMANTICS_INTEGERS_H_
#define CORE_SEMANTICS_INTEGERS_H_

#include <bit>
#include <cstdint>

#include "core/semantics/cell.h"
#include "core/semantics/computation.h"

namespace morph::semantics {

using Wide = __int128;
using UnsignedWide = unsigned __int128;

// An operand that settles the result clears the doubts about the other, unless that is poison.
inline Cell Settled(uint64_t bits, Int a, Int b, uint64_t absorbing) {
  const Doubts doubts = a.doubts | b.doubts;
  if (doubts == 0) return {bits};
  const bool is_settled = a.IsCertainly(absorbing) || b.IsCertainly(absorbing);
  return Result(bits, is_settled && !IsPoison(doubts) ? 0 : doubts);
}

inline Cell And(Int a, Int b) { return Settled(a.u & b.u, a, b, 0); }
inline Cell Or(Int a, Int b) { return Settled(a.u | b.u, a, b, ~uint64_t{0}); }
inline Cell Multiply(Int a, Int b) { return Settled(a.u * b.u, a, b, 0); }

// These avoid the divisions that would trap on this machine.
inline uint64_t UDiv(Int a, Int b) { return b.u == 0 ? 0 : a.u / b.u; }
inline uint64_t UMod(Int a, Int b) { return b.u == 0 ? 0 : a.u % b.u; }
inline uint64_t SDiv(Int a, Int b) { return b.u == 0 || b.s() == -1 ? -a.u : a.s() / b.s(); }
inline uint64_t SRem(Int a, Int b) { return b.u == 0 || b.s() == -1 ? 0 : a.s() % b.s(); }
inline uint64_t SMod(Int a, Int b) {
  const uint64_t remainder = SRem(a, b);
  return remainder != 0 && (a.s() < 0) != (b.s() < 0) ? remainder + b.u : remainder;
}

// -1 for 0.
inline int64_t HighestBit(uint64_t bits) { return 63 - std::countl_zero(bits); }

inline UnsignedWide SubtractWithBorrow(Int a, Int b) {
  return static_cast<UnsignedWide>(a.u < b.u) << a.width | ((a.u - b.u) & Mask(a.width));
}

inline Int Component(const Value& value, uint32_t index, const Cell* cells) {
  return {cells[value.slot + index], value.width};
}

// The low halves of the results, and then the high halves.
template <auto Function>
void Extended(const Computation& op, Cell* cells) {
  const uint32_t count = op.in[0].count;
  Cell* const result = cells + op.result.slot;
  for (uint32_t i = 0; i < count; ++i) {
    const Int a = Component(op.in[0], i, cells);
    const Int b = Component(op.in[1], i, cells);
    const auto wide = static_cast<UnsignedWide>(Function(a, b));
    result[i] = Result(wide & Mask(a.width), a.doubts | b.doubts);
    result[count + i] = Result(wide >> a.width & Mask(a.width), a.doubts | b.doubts);
  }
}

template <Cell (*Combine)(Int, Int)>
void Fold(const Computation& op, Cell* cells) {
  Cell result = cells[op.in[0].slot];
  for (uint32_t i = 1; i < op.in[0].count; ++i) {
    result = Combine({result, 1}, Component(op.in[0], i, cells));
  }
  cells[op.result.slot] = result;
}

void BitFieldInsert(const Computation& op, Cell* cells);
template <bool IsSigned>
void BitFieldExtract(const Computation& op, Cell* cells);

// A scalar operand holds four bytes. There is an accumulator if the sum saturates.
template <bool IsFirstSigned, bool IsSecondSigned>
void DotProduct(const Computation& op, Cell* cells);
// Whether its products and their sums fit the result.
template <bool IsFirstSigned, bool IsSecondSigned>
Cell DotProductFits(const Computation& op, const Cell* cells, uint32_t);

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_INTEGERS_H_
