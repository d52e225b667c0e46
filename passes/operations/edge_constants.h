#ifndef PASSES_OPERATIONS_EDGE_CONSTANTS_H_
#define PASSES_OPERATIONS_EDGE_CONSTANTS_H_

#include <cstdint>

#include "passes/services.h"

namespace morph {

// A constant whose numbers are often 0, 1, -1, an extreme or a power of two, and for floats also
// -0, an infinity or a NaN. The last two are suspect, so they never decide a branch or an address.
Inst EdgeConstant(PassRun& run, Type type);
// The bits of one such number. Those above its width mean nothing.
uint64_t EdgeBits(Random& random, Type scalar);

}  // namespace morph

#endif  // PASSES_OPERATIONS_EDGE_CONSTANTS_H_
