// Images as PNG files.

#ifndef EXECUTION_PICTURE_H_
#define EXECUTION_PICTURE_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph {

// The resource that shows a case's result: its first colour attachment, or else its last storage
// image.
std::optional<uint32_t> PictureOf(const TestCase& test_case);

// The image's contents after a run, with any slices one below another. Floats are clamped to [0,
// 1], and integers to [0, 255].
absl::StatusOr<std::string> EncodePng(const Resource& image, const Output& output);

// Red where the two differ, yellow where a difference is excused, and elsewhere the reference in
// dim grey.
absl::StatusOr<std::string> EncodeDifferencePng(const Resource& image, const Output& reference,
                                                const Output& other);

}  // namespace morph

#endif  // EXECUTION_PICTURE_H_
