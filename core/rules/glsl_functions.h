// The functions of GLSL.std.450 that take and give only values.

#ifndef CORE_RULES_GLSL_FUNCTIONS_H_
#define CORE_RULES_GLSL_FUNCTIONS_H_

#include <cstdint>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {

bool IsGlslImport(Inst inst);

// False for a function that is not known here.
bool FitsGlslSignature(uint32_t function, Type result, absl::Span<const Type> arguments);

}  // namespace morph

#endif  // CORE_RULES_GLSL_FUNCTIONS_H_
