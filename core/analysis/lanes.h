// Which operations on two scalars can also be done in one lane of two vectors.

#ifndef CORE_ANALYSIS_LANES_H_
#define CORE_ANALYSIS_LANES_H_

#include "core/ir/module.h"

namespace morph {

// Whether it is such an operation, and no values in the other lanes make it undefined.
bool CanBeDoneInALane(Inst inst);

}  // namespace morph

#endif  // CORE_ANALYSIS_LANES_H_
