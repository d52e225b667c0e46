// The operations that pick cells by a value that is known only when they run.

#ifndef CORE_SEMANTICS_SELECTION_H_
#define CORE_SEMANTICS_SELECTION_H_

#include "core/semantics/computation.h"

namespace morph::semantics {

void Select(const Computation& op, Cell* cells);
void ExtractDynamic(const Computation& op, Cell* cells);
void InsertDynamic(const Computation& op, Cell* cells);

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_SELECTION_H_
