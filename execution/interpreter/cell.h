// One scalar, pointer or image, with what is in doubt about it. A composite is its cells in order.

#ifndef EXECUTION_INTERPRETER_CELL_H_
#define EXECUTION_INTERPRETER_CELL_H_

#include <cstdint>

namespace morph::interpreter {

using Doubts = uint16_t;
// It may be anything, and something else at each use.
inline constexpr Doubts kUndefined = 1;
// It is right, but a conformant driver may have something quite different.
inline constexpr Doubts kFragile = 2;
// The bits are a float's, and a driver's lie within Cell::error of it. With no error, they may
// still be the other zero or another NaN.
inline constexpr Doubts kInexact = 4;
// A pointer that was indexed out of its composite. Only using it is undefined behaviour.
inline constexpr Doubts kOutOfBounds = 8;

struct Cell {
  // Zero-extended. A bool is 0 or 1.
  uint64_t bits = 0;
  float error = 0;
  Doubts doubts = 0;
  // See Real::cancelled.
  int16_t cancelled = 0;
};

inline constexpr Cell kUndefinedCell = {.doubts = kUndefined};

// The doubts of a result that is computed from the bits of an operand, rather than from its value
// as a float.
constexpr Doubts BitDoubts(Doubts doubts) {
  return (doubts & (kUndefined | kFragile)) | ((doubts & kInexact) ? kFragile : 0);
}

constexpr Doubts FragileIf(bool condition) { return condition ? kFragile : 0; }
constexpr Doubts UndefinedIf(bool condition) { return condition ? kUndefined : 0; }

constexpr Cell WithDoubts(Cell cell, Doubts doubts) {
  cell.doubts |= doubts;
  return cell;
}

// For widths from 1 to 64.
constexpr uint64_t Mask(uint32_t width) { return ~uint64_t{0} >> (64 - width); }
constexpr int64_t SignExtend(uint64_t bits, uint32_t width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

// A pointer is an index into Program::variables and an offset. An image or a sampler is a pointer
// to its descriptor. Variable 0 is what null points to.
constexpr uint64_t PointerBits(uint32_t variable, uint32_t offset = 0) {
  return uint64_t{variable} << 32 | offset;
}
constexpr uint32_t VariableOf(const Cell& pointer) { return pointer.bits >> 32; }
constexpr uint32_t OffsetOf(const Cell& pointer) { return static_cast<uint32_t>(pointer.bits); }

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_CELL_H_
