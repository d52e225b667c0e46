// What a shader's code says of the inputs that would exercise it. These are hints, and a wrong one
// only wastes a try.

#ifndef EXECUTION_INPUTS_USAGE_H_
#define EXECUTION_INPUTS_USAGE_H_

#include <vector>

#include "execution/inputs/style.h"
#include "execution/shader_interface.h"

namespace morph {

struct Comparisons {
  // The constants of tests for equality, and the cases of switches.
  std::vector<ComparedConstant> equalities;
  // The constants of other comparisons, and a number on either side of each.
  std::vector<ComparedConstant> bounds;
};

Comparisons ComparisonsOf(const ShaderInterface& interface);

// Whether integers that are loaded from the buffer become floats bit for bit, as those of HLSL's
// ByteAddressBuffer do.
bool IsReadAsFloats(Inst variable);

}  // namespace morph

#endif  // EXECUTION_INPUTS_USAGE_H_
