#include "core/ir/assembly.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/ir/grammar.h"
#include "spirv-tools/libspirv.hpp"

namespace morph {
namespace {

constexpr uint32_t kNewestMinorVersion = 6;

// Looks among the comments that open the text.
absl::StatusOr<std::optional<uint32_t>> VersionComment(std::string_view text) {
  for (std::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    line = absl::StripAsciiWhitespace(line);
    if (!absl::ConsumePrefix(&line, ";")) break;
    line = absl::StripAsciiWhitespace(line);
    if (!absl::ConsumePrefix(&line, "Version:")) continue;
    line = absl::StripAsciiWhitespace(line);
    for (uint32_t minor = 0; minor <= kNewestMinorVersion; ++minor) {
      if (line == absl::StrCat("1.", minor)) return Version(1, minor);
    }
    return absl::InvalidArgumentError(
        absl::StrCat("the Version comment says '", line, "', not one of 1.0 to 1.6"));
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<std::vector<uint32_t>> Assemble(std::string_view text,
                                               std::optional<uint32_t> default_version) {
  const absl::StatusOr<std::optional<uint32_t>> version = VersionComment(text);
  if (!version.ok()) return version.status();
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string error = "it cannot be assembled";
  tools.SetMessageConsumer([&](auto, auto, const spv_position_t& place, const char* message) {
    error = absl::StrCat("line ", place.line + 1, ", column ", place.column + 1, ": ", message);
  });
  std::vector<uint32_t> words;
  if (!tools.Assemble(std::string(text), &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS)) {
    return absl::InvalidArgumentError(error);
  }
  words[1] = version->value_or(default_version.value_or(words[1]));
  return words;
}

absl::StatusOr<std::string> Disassemble(absl::Span<const uint32_t> words) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string error;
  tools.SetMessageConsumer([&](auto, auto, const auto&, const char* message) { error = message; });
  std::string text;
  if (!tools.Disassemble(words.data(), words.size(), &text, SPV_BINARY_TO_TEXT_OPTION_INDENT)) {
    return absl::InvalidArgumentError(error);
  }
  return text;
}

}  // namespace morph
