// Instructions that sample an image.

#ifndef CORE_ANALYSIS_SAMPLING_H_
#define CORE_ANALYSIS_SAMPLING_H_

#include "core/ir/module.h"

namespace morph {

// The coordinate of a sample or a gather, which may have more components than the image needs. It
// is null for any other instruction.
Use CoordinateOfSample(Inst inst);

}  // namespace morph

#endif  // CORE_ANALYSIS_SAMPLING_H_
