// What several families need to know of a value or a module.

#ifndef TRANSFORMATIONS_KNOWN_VALUES_H_
#define TRANSFORMATIONS_KNOWN_VALUES_H_

#include <cstdint>
#include <optional>

#include "core/plugin.h"

namespace morph {

// The bits of a relevant OpConstant, or of a value that is known to equal one.
std::optional<uint64_t> KnownBitsOf(const Context& context, Inst value);

// The first relevant unsigned 32-bit constant with that value, or null.
Inst FindWord(const Context& context, uint32_t value);

// The import of GLSL.std.450, or null.
Inst FindGlslImport(const Module& module);

// Whether compute shaders reach the function, and nothing else can.
bool RunsOnlyInCompute(const Context& context, Function function);

}  // namespace morph

#endif  // TRANSFORMATIONS_KNOWN_VALUES_H_
