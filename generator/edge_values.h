// The numbers at which compilers go wrong.

#ifndef GENERATOR_EDGE_VALUES_H_
#define GENERATOR_EDGE_VALUES_H_

#include <cstdint>

#include "core/engine/random.h"
#include "core/ir/module.h"

namespace morph::generator {

// These give the bits of a scalar of that type.

// For a constant: 0, 1, -1, the extremes, powers of two and their neighbours, masks, and a few
// others. Floats are finite, and most add and multiply exactly.
uint64_t DrawEdge(Random& random, Type scalar);
// For an input: an edge, a small number, or any bits. Half of all integers have their top bit set.
uint64_t DrawInput(Random& random, Type scalar);
// One that a rewrite rule may relate to `bits`: itself, its neighbours, its negation, its
// complement, its reciprocal, or a mask or count that goes with it.
uint64_t DrawRelative(Random& random, Type scalar, uint64_t bits);
// An infinity, a NaN, -0, or a float at the end of the range.
uint64_t DrawSpecialFloat(Random& random, uint32_t width);

// The nearest float of that width towards zero, which is 0 below the normal range.
uint64_t FloatBits(double value, uint32_t width);

}  // namespace morph::generator

#endif  // GENERATOR_EDGE_VALUES_H_
