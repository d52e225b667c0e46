#include "passes/formulas.h"

#include <cstddef>

namespace morph {

size_t PrepareFor(PassRun& run, const Term& term, Inst point) {
  const Formula formula(run.context(), term);
  if (!formula.CheckValues(point).is_certain()) return 0;
  for (const auto& [type, bits] : formula.needs()) {
    if (bits) {
      Splat(run, type, *bits);
    } else {
      ShapedLike(run, type, BoolType(run));
    }
  }
  return formula.size();
}

}  // namespace morph
