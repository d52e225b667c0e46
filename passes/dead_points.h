#ifndef PASSES_DEAD_POINTS_H_
#define PASSES_DEAD_POINTS_H_

#include "passes/services.h"

namespace morph {

// The new block, behind a condition that is usually opaque, or null.
Block AddDeadBlockAfter(PassRun& run, Block block);

// Splits the block before `point`, and gives the terminator of a dead block between the halves.
Inst MakeDeadPoint(PassRun& run, Inst point);

}  // namespace morph

#endif  // PASSES_DEAD_POINTS_H_
