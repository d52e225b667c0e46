// Makes a test case of a bare module, by reflecting its interface and filling it from a seed.

#ifndef EXECUTION_INPUTS_GENERATOR_H_
#define EXECUTION_INPUTS_GENERATOR_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "execution/inputs/style.h"
#include "execution/test_case.h"
#include "proto/facts.pb.h"

namespace morph {

struct GenerationOptions {
  // By default, the first of EntryPointsOf.
  std::string entry_point = {};
  // The width and height of a fragment shader's picture.
  uint32_t picture_size = 32;
  // Shades only 1,024 pixels of a larger picture, in patches scattered all over it. It suits a
  // shader that is written for a large picture, and does little in the corner of one.
  bool draws_only_patches = false;
  // Integers in storage buffers take any value. More of a shader's arithmetic then counts, but it
  // is more likely to be undefined.
  bool has_wide_integers = false;
  // Told of each constant-uniform fact that is dropped because it does not fit the module.
  std::function<void(std::string_view)> warn = {};
  // For entry points that share a name.
  std::optional<spv::ExecutionModel> stage = {};
  InputStyle style = {};
};

struct EntryPoint {
  std::string name;
  spv::ExecutionModel stage;

  bool operator==(const EntryPoint&) const = default;
};

// Those of a valid module, in its order, but compute and fragment shaders first and stages that
// cannot be run last.
std::vector<EntryPoint> EntryPointsOf(absl::Span<const uint32_t> words);

// The module must be valid. The same arguments give the same case on any machine. Resources that
// the entry point does not use are bound too where they can be, since a variant may come to use
// them. The error is Unimplemented, and names the cause, if no test case can run the module.
absl::StatusOr<TestCase> GenerateTestCase(absl::Span<const uint32_t> words,
                                          const proto::FactSequence& facts, uint64_t seed,
                                          const GenerationOptions& options = {});

// The same case with another module as its last shader, which is the one under test.
TestCase WithModule(TestCase test_case, absl::Span<const uint32_t> words);

}  // namespace morph

#endif  // EXECUTION_INPUTS_GENERATOR_H_
