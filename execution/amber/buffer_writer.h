// The parts of a script that list a resource's values.

#ifndef EXECUTION_AMBER_BUFFER_WRITER_H_
#define EXECUTION_AMBER_BUFFER_WRITER_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph::amber {

struct BufferText {
  // The BUFFER and IMAGE commands.
  std::string declarations;
  // What follows the RUN.
  std::string expectations;
};

// `dim` is 1D, 2D or 3D, and matters only to an image. `expected` may be null. Any further buffers
// have names that start with `name` and an underscore.
absl::StatusOr<BufferText> WriteBuffer(std::string_view name, const Resource& resource,
                                       spv::Dim dim, const Output* expected);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_BUFFER_WRITER_H_
