// The parts of CheckCase that concern mip levels, samples, depths and unusual formats.

#ifndef EXECUTION_IMAGE_CHECK_H_
#define EXECUTION_IMAGE_CHECK_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "execution/shader_interface.h"
#include "execution/test_case.h"

namespace morph {

// Whether the resource has a format that exists, and just the bytes of its levels.
absl::Status CheckImage(const Resource& resource);

// Whether each sampler, level and format may be used as the case uses it. Its indices of resources
// are known to be in range.
absl::Status CheckImageRoles(const TestCase& test_case);

// What Vulkan asks besides of the images of one shader, whose bindings have been checked.
absl::Status CheckImagesForDriver(const TestCase& test_case, const ShaderInterface& interface);

// Nothing unless the binding is an input attachment.
std::optional<uint32_t> InputAttachmentIndex(const Binding& binding, const Descriptor& descriptor);

}  // namespace morph

#endif  // EXECUTION_IMAGE_CHECK_H_
