// Conversions and packing.

#ifndef CORE_SEMANTICS_CONVERSIONS_H_
#define CORE_SEMANTICS_CONVERSIONS_H_

#include <cstdint>

#include "core/semantics/componentwise.h"

namespace morph::semantics {

template <bool IsSigned>
void FloatToInteger(const Computation& op, Cell* cells);
template <bool IsSigned>
Cell FitsInteger(const Computation& op, const Cell* cells, uint32_t i);
template <bool IsSigned>
void IntegerToFloat(const Computation& op, Cell* cells);
void FConvert(const Computation& op, Cell* cells);
Real QuantizeToF16(Rules f, Real x);
void Bitcast(const Computation& op, Cell* cells);

template <bool IsSigned>
void PackNormalized(const Computation& op, Cell* cells);
template <bool IsSigned>
void UnpackNormalized(const Computation& op, Cell* cells);
void PackHalf(const Computation& op, Cell* cells);
void UnpackHalf(const Computation& op, Cell* cells);

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_CONVERSIONS_H_
