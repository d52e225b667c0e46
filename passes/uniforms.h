// Puts uniforms whose values are known to use.

#ifndef PASSES_UNIFORMS_H_
#define PASSES_UNIFORMS_H_

#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"
#include "passes/services.h"

namespace morph {

// One that passes the test of its type and bits, starting from a random place.
std::optional<KnownUniform> PickUniform(PassRun& run, absl::FunctionRef<bool(Type, uint64_t)> fits);

// Replaces a constant with a uniform that holds it, if there is one.
bool LoadFromUniform(PassRun& run, Use use);

}  // namespace morph

#endif  // PASSES_UNIFORMS_H_
