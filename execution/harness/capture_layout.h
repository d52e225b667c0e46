// Where in a buffer a shader's outputs are captured, and which places of its ports those stand for.

#ifndef EXECUTION_HARNESS_CAPTURE_LAYOUT_H_
#define EXECUTION_HARNESS_CAPTURE_LAYOUT_H_

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "execution/ports.h"
#include "execution/shader_interface.h"
#include "execution/test_case.h"

namespace morph::harness {

// The words of one instance. A variable has one for each scalar, in order, and in a geometry shader
// that many for each vertex.
struct CaptureLayout {
  struct Word {
    // Null if the word is not observed.
    const Port* port = nullptr;
    uint32_t row = 0;
    uint32_t column = 0;
    // For a mesh shader's output, which of the two counts says whether the row is passed on.
    std::optional<uint32_t> count = {};
  };

  // The error is Unimplemented, and says what cannot be captured.
  static absl::StatusOr<CaptureLayout> Of(const ShaderInterface& interface, const LoneStage& work);

  std::vector<Word> words = {};
  // These are indices into the words. By id, where each variable starts.
  std::map<Id, uint32_t> variables = {};
  uint32_t counts = 0;
  uint32_t strips = 0;
  // The index of a geometry shader's first vertex.
  uint32_t order = 0;
};

}  // namespace morph::harness

#endif  // EXECUTION_HARNESS_CAPTURE_LAYOUT_H_
