// The operations that pick cells by a value that is known only when they run.

#ifndef CORE_SEMANTICS_SELECTION_H_
#define CORE_SEMANTICS_SELECTION_H_

#include "core/semantics/computation.h"

namespace morph::semantics {

// `chosen`, which is one of the cells of `value`, in a place where `other` could have been chosen.
// A 0 in place of a 1 remembers so, since a driver may compute it from the condition.
Cell ChosenOver(Cell chosen, const Cell& other, const Value& value);

void Select(const Computation& op, Cell* cells);
void ExtractDynamic(const Computation& op, Cell* cells);
void InsertDynamic(const Computation& op, Cell* cells);

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_SELECTION_H_
