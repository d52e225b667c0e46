// Small changes to an input, for a search that climbs from the one that came furthest.

#ifndef EXECUTION_INPUTS_TWEAKS_H_
#define EXECUTION_INPUTS_TWEAKS_H_

#include "core/engine/random.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph {

// Changes a word or two near the start of the push constants or a buffer, such as by one
// bit, since a shader may unpack several fields from a word. False if there are no such words.
bool TweakParameters(Random& random, TestCase& test_case);

// Repeats the buffer's contents until it has room. False if it would be too large, or is not a
// storage buffer of the case.
bool Lengthen(const Overrun& overrun, TestCase& test_case);

}  // namespace morph

#endif  // EXECUTION_INPUTS_TWEAKS_H_
