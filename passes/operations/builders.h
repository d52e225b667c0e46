// How rows of the table turn their operands into steps.

#ifndef PASSES_OPERATIONS_BUILDERS_H_
#define PASSES_OPERATIONS_BUILDERS_H_

#include <functional>

#include "passes/operations/operation.h"
#include "spirv/unified1/GLSL.std.450.h"

namespace morph {

namespace builders {

// These add the row's opcode, with guards on whichever operands need them. They are named for the
// type of the result.
Inst OfFirstType(const Site& site);
Inst OfBools(const Site& site);
Inst OfItsScalar(const Site& site);
Inst OfItsColumn(const Site& site);
Inst OfFloats(const Site& site);
Inst OfOtherWidth(const Site& site);
Inst OfOtherKind(const Site& site);
Inst OfNewVector(const Site& site);
Inst OfMatrix(const Site& site);

std::function<Inst(const Site&)> Glsl(GLSLstd450 function, bool gives_a_scalar = false);

// The operands are the two values, and then the condition.
Inst Select(const Site& site);
// Shaders have no OpOrdered or OpUnordered.
Inst Ordered(const Site& site);
Inst Unordered(const Site& site);
Inst Always(const Site& site);
Inst Never(const Site& site);
// The operand is an integer, which is made a float that is sure to convert back.
Inst FloatToInteger(const Site& site);
Inst Extract(const Site& site);
Inst Insert(const Site& site);
Inst Shuffle(const Site& site);
// A matrix times its own transpose.
Inst TimesTranspose(const Site& site);
// The operands are the matrix, and then the vector.
Inst VectorTimesMatrix(const Site& site);
// Takes an element's address, and loads it.
Inst LoadElement(const Site& site);
// Splits the block, and loops back on the third operand.
Inst Loop(const Site& site);

}  // namespace builders

}  // namespace morph

#endif  // PASSES_OPERATIONS_BUILDERS_H_
