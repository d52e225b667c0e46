// The interpreter holds pointers and images in cells too.

#ifndef EXECUTION_INTERPRETER_CELL_H_
#define EXECUTION_INTERPRETER_CELL_H_

#include <cstdint>

#include "core/semantics/cell.h"
#include "core/semantics/computation.h"
#include "core/semantics/real.h"

namespace morph::interpreter {

using semantics::BitDoubts, semantics::FragileIf, semantics::PoisonIf, semantics::ValueDoubts;
using semantics::Cell, semantics::Doubts, semantics::Int, semantics::Value;
using semantics::FloatFromBits, semantics::FloatRules, semantics::FloatToBits, semantics::Real;
using semantics::kFragile, semantics::kInexact, semantics::kOutOfBounds, semantics::kPoison;
using semantics::kPoisonCell, semantics::kUndefined, semantics::kUndefinedCell;
using semantics::Mask, semantics::Result, semantics::SignExtend, semantics::WithDoubts;

// A pointer is an index into Program::variables and an offset. An image or a sampler is a pointer
// to its descriptor. Variable 0 is what null points to.
constexpr uint64_t PointerBits(uint32_t variable, uint32_t offset = 0) {
  return uint64_t{variable} << 32 | offset;
}
constexpr uint32_t VariableOf(const Cell& pointer) { return pointer.bits >> 32; }
constexpr uint32_t OffsetOf(const Cell& pointer) { return static_cast<uint32_t>(pointer.bits); }

// The instruction that made a value undefined or fragile, as Origins numbers it. 0 is none.
using Origin = uint16_t;

// Such a cell has no use for its expression, so its origin lies there, behind this mark.
inline constexpr uint8_t kOriginMark = 0xFF;

constexpr Origin OriginOf(const Cell& cell) {
  const semantics::Expression& room = cell.expression;
  return room.growth == kOriginMark ? room.reach << 8 | room.grain : 0;
}

// Only a cell that is undefined or fragile, and has no origin yet, takes it.
constexpr Cell WithOrigin(Cell cell, Origin origin) {
  if (origin != 0 && ValueDoubts(cell.doubts) != 0 && OriginOf(cell) == 0) {
    cell.expression = {static_cast<uint8_t>(origin >> 8), static_cast<uint8_t>(origin),
                       kOriginMark};
  }
  return cell;
}

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_CELL_H_
