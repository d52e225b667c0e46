#ifndef CORE_ENGINE_WGSL_H_
#define CORE_ENGINE_WGSL_H_

#include <cstdint>

#include "core/ir/module.h"

namespace morph {

// How many instructions have no counterpart in WGSL. With --fuzzing-target=wgsl no step raises
// this, so a module that translates to WGSL gives variants that do.
uint32_t CountOutsideWgsl(const Module& module);

}  // namespace morph

#endif  // CORE_ENGINE_WGSL_H_
