// What a script says of samplers and depths, and the images that it cannot hold.

#ifndef EXECUTION_AMBER_IMAGE_WRITER_H_
#define EXECUTION_AMBER_IMAGE_WRITER_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "execution/shader_interface.h"
#include "execution/test_case.h"

namespace morph::amber {

// The error is Unimplemented.
absl::Status CheckWritable(const Resource& image, const ImageShape& shape);

// What follows a SAMPLER's name.
std::string SamplerSettings(const Sampler& sampler);

// For a PIPELINE. `attachment` names the depth attachment, if there is one.
absl::StatusOr<std::string> DepthLines(const Draw& draw, std::string_view attachment);

// For the top of the script.
std::string DepthRequirements(const TestCase& test_case);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_IMAGE_WRITER_H_
