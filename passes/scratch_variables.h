// What a step needs if it adds a variable for its own use: see core/rules/variables.h.

#ifndef PASSES_SCRATCH_VARIABLES_H_
#define PASSES_SCRATCH_VARIABLES_H_

#include <cstdint>

#include "core/engine/pass.h"
#include "core/ir/module.h"

namespace morph {

// Whether the type is handy, and any variable may hold it.
bool FitsAScratchVariable(const PassRun& run, Type type);

struct ScratchChoice {
  uint32_t storage_class = 0;
  Id initializer = 0;
};

// Chooses a storage class, and declares the pointer type and a zero. If the budget for memory is
// spent, a step that takes the choice is refused.
ScratchChoice ChooseScratchVariable(PassRun& run, Type pointee, Function function);

}  // namespace morph

#endif  // PASSES_SCRATCH_VARIABLES_H_
