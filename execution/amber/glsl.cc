#include "execution/amber/glsl.h"

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/io/shader_source.h"

namespace morph::amber {

absl::StatusOr<std::vector<uint32_t>> CompileGlsl(std::string_view source,
                                                  spv::ExecutionModel stage, uint32_t spirv_version,
                                                  uint32_t first_line) {
  absl::StatusOr<std::vector<uint32_t>> words =
      CompileShader(source, {.stage = stage, .spirv_version = spirv_version});
  // An error reads "0:LINE: CAUSE".
  std::string_view error = words.status().message();
  uint32_t line = 0;
  if (absl::ConsumePrefix(&error, "0:") &&
      absl::SimpleAtoi(error.substr(0, error.find(':')), &line)) {
    return absl::InvalidArgumentError(
        absl::StrCat("line ", first_line + line - 1, absl::StripPrefix(error, absl::StrCat(line))));
  }
  return words;
}

}  // namespace morph::amber
