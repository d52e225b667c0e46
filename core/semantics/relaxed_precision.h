// What RelaxedPrecision does to a value, and to an operation on integers. An operation on floats
// has it in its FloatRules.

#ifndef CORE_SEMANTICS_RELAXED_PRECISION_H_
#define CORE_SEMANTICS_RELAXED_PRECISION_H_

#include "core/semantics/table.h"

namespace morph::semantics {

// A 32-bit value as a driver may hold it.
Cell Relaxed(const Cell& cell, bool is_float, bool is_signed);

// After evaluation, makes fragile each part of the result that differs when the operation is done
// on 16 bits. The result is extended again as its type's signedness says.
void RelaxIntegers(const Row& row, const Computation& op, bool is_signed, Cell* cells);

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_RELAXED_PRECISION_H_
