// What every program promises: that it is valid, defined, and certain in all its outputs.

#ifndef GENERATOR_SOUNDNESS_H_
#define GENERATOR_SOUNDNESS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "execution/outcome.h"
#include "generator/program.h"

namespace morph::generator {

// The interpreter's result for each of the inputs, which hold one module. The error says which
// promise is broken, and is spirv-morph's fault.
absl::StatusOr<std::vector<Outcome>> ExpectedResults(const std::vector<TestCase>& inputs,
                                                     const Freedoms& freedoms);

// The same error for a whole program, with the assembly of the fewest probes that have it.
absl::Status CheckProgram(const Program& program);

}  // namespace morph::generator

#endif  // GENERATOR_SOUNDNESS_H_
