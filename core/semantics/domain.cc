#include "core/semantics/domain.h"

#include <cstdint>

namespace morph::semantics {
namespace {

bool HasArbitraryOperand(const Domain& domain, const Computation& op, const Cell* cells,
                         uint32_t lane) {
  for (uint32_t n = 0; n < op.in.size(); ++n) {
    if (domain.Restricts(n) && lane < op.in[n].count &&
        (cells[op.in[n].slot + lane].doubts & kArbitrary)) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool IsCertainlyInside(const Domain& domain, const Computation& op, const Cell* cells) {
  if (domain.test == nullptr) return domain.operands == 0;
  for (uint32_t i = 0; i < (domain.is_whole ? 1 : op.in[0].count); ++i) {
    const Cell is_inside = domain.test(op, cells, i);
    if (!is_inside.bits || is_inside.doubts != 0) return false;
  }
  return true;
}

Enforcement Enforce(const Domain& domain, const Computation& op, Cell* cells) {
  Enforcement enforcement;
  // Evaluation has seen to an infinity.
  if (domain.outside == Outside::kNotFinite) return enforcement;
  const uint32_t tests = domain.is_whole ? 1 : op.in[0].count;
  for (uint32_t i = 0; i < tests; ++i) {
    const Cell is_inside = domain.test(op, cells, i);
    if (is_inside.bits && is_inside.doubts == 0) continue;
    // An undefined operand may be anything, so it may be outside. Where that only gives poison,
    // a fragile operand gets the benefit of the doubt.
    const bool is_fatal = domain.outside == Outside::kUndefinedBehaviour;
    const bool is_fragile = is_inside.doubts == kFragile;
    const bool is_outside =
        (is_inside.doubts & kUndefined) || (!is_inside.bits && (is_fatal || !is_fragile));
    if (is_outside && is_fatal) {
      enforcement.is_undefined_behaviour = true;
      enforcement.may_be_guarded &=
          (is_inside.doubts & kPoison) == kUndefined && !HasArbitraryOperand(domain, op, cells, i);
    }
    enforcement.is_fragile |= is_fragile;
    // A struct's members lie one after the other.
    for (uint32_t cell = i; cell < op.result.count; cell += tests) {
      Cell& result = cells[op.result.slot + cell];
      result = is_outside ? kPoisonCell : WithDoubts(result, kFragile);
    }
  }
  return enforcement;
}

}  // namespace morph::semantics
