#include "core/semantics/selection.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/semantics/integers.h"
#include "core/semantics/regrouping.h"

namespace morph::semantics {
namespace {

// A driver may have `other` instead, as the condition is in doubt.
Cell EitherChoice(const Cell& chosen, const Cell& other, Doubts condition) {
  // An undefined value's bits mean nothing, so it is never the same.
  const bool is_same = other.bits == chosen.bits && !(other.doubts & kUndefined);
  if (!is_same || IsPoison(condition)) return Result(chosen.bits, chosen.doubts | condition);
  return {chosen.bits, std::max(chosen.error, other.error),
          static_cast<Doubts>((chosen.doubts | other.doubts) & ~kRelaxed)};
}

}  // namespace

Cell ChosenOver(Cell chosen, const Cell& other, const Value& value) {
  if (chosen.bits != 0 || chosen.expression.reach != 0 || value.width <= 1) return chosen;
  const bool is_one = value.is_float ? std::fabs(FloatFromBits(other.bits, value.width)) == 1
                                     : other.bits == 1 || other.bits == Mask(value.width);
  if (is_one) chosen.expression = kOneMinusOne;
  return chosen;
}

// What is not chosen may be poison.
void Select(const Computation& op, Cell* cells) {
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Cell& condition = cells[op.in[0].slot + (op.in[0].count == 1 ? 0 : i)];
    const Cell& other = cells[op.in[condition.bits ? 2 : 1].slot + i];
    const Cell chosen = ChosenOver(cells[op.in[condition.bits ? 1 : 2].slot + i], other, op.result);
    cells[op.result.slot + i] =
        condition.doubts == 0 ? chosen : EitherChoice(chosen, other, condition.doubts);
  }
}

void ExtractDynamic(const Computation& op, Cell* cells) {
  const Int index = Component(op.in[1], 0, cells);
  cells[op.result.slot] = WithDoubts(cells[op.in[0].slot + index.u % op.in[0].count], index.doubts);
}

void InsertDynamic(const Computation& op, Cell* cells) {
  const Int index = Component(op.in[2], 0, cells);
  for (uint32_t i = 0; i < op.result.count; ++i) {
    cells[op.result.slot + i] =
        WithDoubts(cells[i == index.u ? op.in[1].slot : op.in[0].slot + i], index.doubts);
  }
}

}  // namespace morph::semantics
