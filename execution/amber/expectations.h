// Checking EXPECT lines, as strictly as Amber does. Only undefined values are left out,
// and a line that has no others fails.

#ifndef EXECUTION_AMBER_EXPECTATIONS_H_
#define EXECUTION_AMBER_EXPECTATIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "execution/amber/script.h"
#include "execution/outcome.h"

namespace morph::amber {

// A buffer partway through a script.
struct BufferState {
  const Buffer* declaration;
  Output contents;
  uint32_t width;
  uint32_t height;
  uint32_t depth;
  // The last case that it was a resource of, by which messages name its members.
  const TestCase* last_case = nullptr;
  uint32_t last_resource = 0;
};

struct Verdict {
  uint64_t compared = 0;
  uint64_t undefined = 0;
  // The first value that is wrong, and how many more are.
  std::optional<std::string> failure;
};

// The error says why the expectation does not fit its buffer.
absl::StatusOr<Verdict> Check(const ExpectValues& expect, const std::vector<BufferState>& buffers);
absl::StatusOr<Verdict> Check(const ExpectColor& expect, const std::vector<BufferState>& buffers);
absl::StatusOr<Verdict> Check(const ExpectBuffer& expect, const std::vector<BufferState>& buffers);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_EXPECTATIONS_H_
