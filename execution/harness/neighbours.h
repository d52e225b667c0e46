// The other stages that a shader needs, to be part of a pipeline.

#ifndef EXECUTION_HARNESS_NEIGHBOURS_H_
#define EXECUTION_HARNESS_NEIGHBOURS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "execution/shader_interface.h"
#include "execution/test_case.h"

namespace morph::harness {

// One word of what an earlier stage reads from its table, and passes on.
struct FedWord {
  enum class Kind { kInput, kPatchInput, kBuiltIn, kPayload };

  Kind kind;
  // The location or the built-in.
  uint32_t number;
  uint32_t column;
};

struct Neighbours {
  std::vector<Shader> earlier = {};
  std::vector<Shader> later = {};
  // The table starts with such a row for each vertex, or with one for a payload.
  std::vector<FedWord> row = {};
};

// How many vertices each of the shader's patches or primitives has.
uint32_t PrimitiveSize(const ShaderInterface& interface);

// Where a geometry shader gets each vertex's index, which shows in what order they came.
uint32_t LocationOfOrder(const ShaderInterface& interface);

// For a pipeline that is only compiled. They give the shader inputs that a compiler cannot foresee,
// and use all its outputs.
absl::StatusOr<Neighbours> NeighboursToCompile(const ShaderInterface& interface);

// For one that runs, with a table at that binding of set 0.
absl::StatusOr<Neighbours> NeighboursToRun(const ShaderInterface& interface, const LoneStage& work,
                                           uint32_t binding);

}  // namespace morph::harness

#endif  // EXECUTION_HARNESS_NEIGHBOURS_H_
