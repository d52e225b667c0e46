#ifndef EXECUTION_INPUTS_VERTEX_SHADER_H_
#define EXECUTION_INPUTS_VERTEX_SHADER_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "execution/inputs/style.h"
#include "execution/shader_interface.h"
#include "execution/test_case.h"

namespace morph {

// A vertex shader that takes a position in two floats at location 0, and has an output of the same
// type for each of the fragment shader's inputs. A float that is interpolated slopes across the
// screen between 0 and 1, and anything else is the same at every vertex.
absl::StatusOr<Shader> GenerateVertexShader(const ShaderInterface& fragment, uint64_t seed,
                                            const InputStyle& style = {});

}  // namespace morph

#endif  // EXECUTION_INPUTS_VERTEX_SHADER_H_
