#ifndef EXECUTION_AMBER_GLSL_H_
#define EXECUTION_AMBER_GLSL_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "spirv/unified1/spirv.hpp11"

namespace morph::amber {

// Compiles a compute, vertex or fragment shader for Vulkan with glslang. An error counts lines as
// if the source began on `first_line`.
absl::StatusOr<std::vector<uint32_t>> CompileGlsl(std::string_view source,
                                                  spv::ExecutionModel stage, uint32_t spirv_version,
                                                  uint32_t first_line);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_GLSL_H_
