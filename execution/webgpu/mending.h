#ifndef EXECUTION_WEBGPU_MENDING_H_
#define EXECUTION_WEBGPU_MENDING_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"

namespace morph::webgpu {

// naga 27 breaks two of Vulkan's rules in most modules, whose results could then not be judged. It
// gives a layout to types outside buffers, and its memory semantics lack an order or a storage
// class. This makes such a module valid, and changes nothing that it computes.
std::vector<uint32_t> Mend(absl::Span<const uint32_t> words);

}  // namespace morph::webgpu

#endif  // EXECUTION_WEBGPU_MENDING_H_
