// One scalar, with what is in doubt about it. A composite is its cells in order.

#ifndef CORE_SEMANTICS_CELL_H_
#define CORE_SEMANTICS_CELL_H_

#include <cstdint>

namespace morph::semantics {

using Doubts = uint8_t;
// It may be anything, and something else at each use, as what OpUndef gives is.
inline constexpr Doubts kUndefined = 1;
// It is undefined, and so is all that is computed from it: `poison & 0` is still poison.
inline constexpr Doubts kPoison = kUndefined | 2;
// It is right, but a conformant driver may have something quite different.
inline constexpr Doubts kFragile = 4;
// The bits are a float's, and a driver's lie within Cell::error of it. With no error, they may
// still be the other zero or another NaN.
inline constexpr Doubts kInexact = 8;
// With kInexact: the error already allows for rounding to RelaxedPrecision.
inline constexpr Doubts kRelaxed = 16;
// A pointer that was indexed out of its composite. Only using it is undefined behaviour.
inline constexpr Doubts kOutOfBounds = 32;
// With kUndefined: nothing has been computed from it, so it really may be anything. `x | 1` is
// undefined too, but cannot be 0.
inline constexpr Doubts kArbitrary = 64;

constexpr bool IsPoison(Doubts doubts) { return (doubts & kPoison) == kPoison; }

// What the next operation must know of the expression that gave a float, since a driver may regroup
// the two. Exponents have a bias of 127, and 0 stands for none.
struct Expression {
  // If it is a sum, the exponent of its largest term or partial sum.
  uint8_t reach = 0;
  // Its terms, and the value that any driver has for it, are multiples of 2 to this power.
  uint8_t grain = 0;
  // If it is a product, the unbiased exponent of the product of its factors above 1.
  uint8_t growth = 0;
};

struct Cell {
  // Zero-extended. A bool is 0 or 1.
  uint64_t bits = 0;
  float error = 0;
  Doubts doubts = 0;
  // It means nothing in a cell that is undefined or fragile.
  Expression expression;
};
static_assert(sizeof(Cell) == 16);

inline constexpr Cell kUndefinedCell = {.doubts = kUndefined | kArbitrary};
inline constexpr Cell kPoisonCell = {.doubts = kPoison};

// The doubts that any result computed from a value inherits.
constexpr Doubts ValueDoubts(Doubts doubts) { return doubts & (kPoison | kFragile); }

// The doubts of a result that is computed from the bits of an operand, rather than from its value
// as a float.
constexpr Doubts BitDoubts(Doubts doubts) {
  return ValueDoubts(doubts) | ((doubts & kInexact) ? kFragile : 0);
}

constexpr Doubts FragileIf(bool condition) { return condition ? kFragile : 0; }
constexpr Doubts PoisonIf(bool condition) { return condition ? kPoison : 0; }

constexpr Cell WithDoubts(Cell cell, Doubts doubts) {
  cell.doubts |= doubts;
  return cell;
}

constexpr Cell Result(uint64_t bits, uint32_t doubts) {
  return {bits, 0, static_cast<Doubts>(doubts)};
}

// For widths from 1 to 64.
constexpr uint64_t Mask(uint32_t width) { return ~uint64_t{0} >> (64 - width); }
constexpr int64_t SignExtend(uint64_t bits, uint32_t width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

// An integer or a bool.
struct Int {
  Int(const Cell& cell, uint32_t width)
      : u(cell.bits), width(width), doubts(BitDoubts(cell.doubts)) {}

  int64_t s() const { return SignExtend(u, width); }
  bool IsCertainly(uint64_t bits) const { return doubts == 0 && u == (bits & Mask(width)); }

  uint64_t u;
  uint32_t width;
  Doubts doubts;
};

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_CELL_H_
