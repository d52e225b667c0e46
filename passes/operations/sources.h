// The operands that rows of the table can ask for. A plural is a scalar or a vector.

#ifndef PASSES_OPERATIONS_SOURCES_H_
#define PASSES_OPERATIONS_SOURCES_H_

#include <cstdint>
#include <vector>

#include "passes/operations/operation.h"

namespace morph {

namespace sources {

extern const Source kInts, kUnsignedInts, kInts32, kFloats, kFloats32, kBools, kNumbers, kValues;
extern const Source kInt, kBool, kScalar;
extern const Source kVector, kFloatVector, kBoolVector, kMatrix, kAggregate, kPointerToArray;

// These depend on the first operand.
extern const Source kSame, kItsScalar, kItsBools, kItsPart, kItsColumn, kItsRow, kAlikeVector;

}  // namespace sources

inline uint32_t LaneCount(Type type) { return type.is_vector() ? type.component_count() : 1; }

// The paths into a composite that take a first, middle or last index at each of up to three levels.
std::vector<SmallVector<uint32_t>> OfferedPaths(Type type);

}  // namespace morph

#endif  // PASSES_OPERATIONS_SOURCES_H_
