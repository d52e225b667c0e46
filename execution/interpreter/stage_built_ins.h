// The built-in inputs of a lone stage. Indices count its instances, and the rest are generated.

#ifndef EXECUTION_INTERPRETER_STAGE_BUILT_INS_H_
#define EXECUTION_INTERPRETER_STAGE_BUILT_INS_H_

#include <cstdint>

#include "execution/interpreter/instance.h"

namespace morph::interpreter {

// Subgroup instructions are fragile in a lone stage, so any size will do.
inline constexpr uint32_t kLoneSubgroupSize = 32;

// One scalar of it. `local_index` is the invocation's in its workgroup or patch, and `row` is the
// vertex of an arrayed input.
Cell StageBuiltIn(const BuiltInVariable& built_in, uint32_t row, uint32_t component,
                  const Program& program, const Instance& instance, uint32_t local_index);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_STAGE_BUILT_INS_H_
