// A test case has no index buffer, so an indexed draw becomes a plain draw of the same vertices.

#ifndef EXECUTION_AMBER_INDEXED_DRAW_H_
#define EXECUTION_AMBER_INDEXED_DRAW_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "execution/amber/script.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph::amber {

// The first `count` in the buffer's present contents.
absl::StatusOr<std::vector<uint32_t>> LoadIndices(const Buffer& buffer, const Output& contents,
                                                  uint32_t count);

// Gives each attribute a new resource, after the others, with its values in the order of the
// indices. The draw's first vertex is added to each index. The error is Unimplemented if the vertex
// shader could tell the difference.
absl::Status ExpandIndices(const std::vector<uint32_t>& indices, TestCase& test_case);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_INDEXED_DRAW_H_
