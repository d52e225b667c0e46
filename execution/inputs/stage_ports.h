#ifndef EXECUTION_INPUTS_STAGE_PORTS_H_
#define EXECUTION_INPUTS_STAGE_PORTS_H_

#include <cstdint>

#include "absl/status/status.h"
#include "execution/inputs/style.h"
#include "execution/shader_interface.h"
#include "execution/test_case.h"

namespace morph {

// Makes the case a lone stage, with a port for each of the shader's inputs and outputs but its
// shader record.
absl::Status AddLoneStage(const ShaderInterface& interface, uint64_t seed, const InputStyle& style,
                          TestCase& test_case);

}  // namespace morph

#endif  // EXECUTION_INPUTS_STAGE_PORTS_H_
