// Chooses regions, and splits blocks to give them the shape that a step needs.

#ifndef PASSES_CARVE_H_
#define PASSES_CARVE_H_

#include <cstdint>

#include "core/engine/pass.h"
#include "core/ir/module.h"

namespace morph {

// The new block that starts with `first`, or null if its block cannot be split there.
Block SplitBefore(PassRun& run, Inst first);

// The exit of a region of at most `max_blocks` that respects the constructs. It may be the entry.
Block PickExit(PassRun& run, Block entry, uint32_t max_blocks);

}  // namespace morph

#endif  // PASSES_CARVE_H_
