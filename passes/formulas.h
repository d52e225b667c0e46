// Takes the steps of transformations/formula.h.

#ifndef PASSES_FORMULAS_H_
#define PASSES_FORMULAS_H_

#include <cstddef>

#include "passes/services.h"
#include "transformations/formula.h"

namespace morph {

// Declares the types and constants that the term needs before `point`. The result is how many fresh
// ids it takes, or 0 if it cannot be used there.
size_t PrepareFor(PassRun& run, const Term& term, Inst point);

template <typename Message>
bool TryFormula(PassRun& run, Message& step, Inst point) {
  const size_t ids = PrepareFor(run, TermOf(run.context(), step), point);
  for (size_t i = 0; i < ids; ++i) step.add_fresh_id(run.FreshId());
  return ids > 0 && run.Try(step);
}

// For a message with a `use`.
template <typename Message>
bool TryFormula(PassRun& run, Message& step, Use use) {
  *step.mutable_use() = Describe(use);
  return TryFormula(run, step, use.point());
}

}  // namespace morph

#endif  // PASSES_FORMULAS_H_
