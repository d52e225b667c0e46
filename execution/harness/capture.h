// Makes a shader copy its outputs to a buffer. No later stage could do that for it: none sees what
// a geometry or mesh shader emits, a patch that is culled, or where a tessellated vertex lies.

#ifndef EXECUTION_HARNESS_CAPTURE_H_
#define EXECUTION_HARNESS_CAPTURE_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "execution/harness/capture_layout.h"
#include "execution/shader_interface.h"
#include "execution/test_case.h"

namespace morph::harness {

struct CaptureBuffer {
  // In set 0.
  uint32_t binding;
  // Where the words of the first instance start. Those of the others follow.
  uint32_t first_word;
  uint32_t instances;
};

// The error is Unimplemented, and says what cannot be captured.
absl::StatusOr<Shader> WithCapture(Shader shader, const ShaderInterface& interface,
                                   const CaptureLayout& layout, const CaptureBuffer& buffer);

}  // namespace morph::harness

#endif  // EXECUTION_HARNESS_CAPTURE_H_
