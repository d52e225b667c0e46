#include "core/semantics/relaxed_precision.h"

#include <cstdint>

#include "absl/container/inlined_vector.h"

namespace morph::semantics {
namespace {

uint64_t Widened(uint64_t bits, bool is_signed) {
  return is_signed ? SignExtend(bits, 16) & Mask(32) : bits & Mask(16);
}

bool IsNarrowed(const Value& value) { return !value.is_float && value.width == 32; }

}  // namespace

Cell Relaxed(const Cell& cell, bool is_float, bool is_signed) {
  if (!is_float) return WithDoubts(cell, FragileIf(Widened(cell.bits, is_signed) != cell.bits));
  if (cell.doubts & (kUndefined | kFragile)) return cell;
  constexpr FloatRules kRules = {.is_relaxed = true};
  Cell relaxed = kRules.Store(kRules.Load(cell));
  relaxed.bits = cell.bits;
  return relaxed;
}

void RelaxIntegers(const Row& row, const Computation& op, bool is_signed, Cell* cells) {
  Computation narrow = op;
  absl::InlinedVector<Cell, 24> copies;
  const auto copy = [&](Value& value) {
    const bool is_narrowed = IsNarrowed(value);
    for (uint32_t i = 0; i < value.count; ++i) {
      copies.push_back(cells[value.slot + i]);
      if (is_narrowed) copies.back().bits &= Mask(16);
    }
    value.slot = copies.size() - value.count;
    if (is_narrowed) value.width = 16;
  };
  copy(narrow.result);
  for (Value& operand : narrow.in) copy(operand);
  row.evaluate(narrow, copies.data());
  if (row.domain.operands != 0) Enforce(row.domain, narrow, copies.data());
  for (uint32_t i = 0; i < op.result.count; ++i) {
    Cell& result = cells[op.result.slot + i];
    const uint64_t bits =
        IsNarrowed(op.result) ? Widened(copies[i].bits, is_signed) : copies[i].bits;
    result.doubts |= FragileIf(bits != result.bits || ValueDoubts(copies[i].doubts) != 0);
  }
}

}  // namespace morph::semantics
