// WebGPU numbers a pipeline's bindings anew, but keeps variables' names. So a name can carry a
// binding through it.

#ifndef EXECUTION_WEBGPU_BINDINGS_H_
#define EXECUTION_WEBGPU_BINDINGS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace morph::webgpu {

// The module must be whole. Nothing but names changes.
std::vector<uint32_t> WithBindingsInNames(absl::Span<const uint32_t> words);

// Takes what was made of such a module. It fails if a variable with a binding has lost its name.
absl::StatusOr<std::vector<uint32_t>> WithBindingsFromNames(absl::Span<const uint32_t> words);

}  // namespace morph::webgpu

#endif  // EXECUTION_WEBGPU_BINDINGS_H_
