#include "tools/source_flags.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/io/printable.h"
#include "core/io/shader_source.h"
#include "core/io/status_macros.h"

namespace morph {
namespace {

absl::Status IsNot(std::string_view text, std::string_view what) {
  return absl::InvalidArgumentError(absl::StrCat("'", text, "' is not ", what));
}

// The settings' strings must be UTF-8.
absl::Status CheckText(std::string_view text) {
  if (EscapeControls(text) == text && !absl::StrContains(text, '\n')) return absl::OkStatus();
  return IsNot(text, "one line of UTF-8 text");
}

bool IsIdentifier(std::string_view text) {
  return !text.empty() && !absl::ascii_isdigit(text[0]) &&
         std::ranges::all_of(text, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

}  // namespace

std::vector<Flag> SourceFlags(proto::SourceSettings& settings) {
  const auto add_folder = [&settings](std::string_view text) {
    MORPH_RETURN_IF_ERROR(CheckText(text));
    settings.add_include_folders(text);
    return absl::OkStatus();
  };
  const auto add_define = [&settings](std::string_view text) {
    MORPH_RETURN_IF_ERROR(CheckText(text));
    if (!IsIdentifier(text.substr(0, text.find_first_of("=(")))) {
      return IsNot(text, "NAME or NAME=VALUE");
    }
    settings.add_defines(text);
    return absl::OkStatus();
  };
  const auto set_stage = [&settings](std::string_view text) {
    const std::optional<spv::ExecutionModel> stage = ParseStage(text);
    if (!stage) return IsNot(text, "a stage, such as comp, frag or vert");
    settings.set_stage(StageName(*stage));
    return absl::OkStatus();
  };
  const auto set_entry_point = [&settings](std::string_view text) {
    MORPH_RETURN_IF_ERROR(CheckText(text));
    settings.set_entry_point(text);
    return absl::OkStatus();
  };
  return {
      {"-I", "DIR", "Look here for the files that GLSL and HLSL include.", add_folder,
       /*joins_value=*/true},
      {"-D", "NAME[=VALUE]", "Define a macro for GLSL and HLSL. The value is 1 by default.",
       add_define, /*joins_value=*/true},
      {"--shader-stage", "STAGE", "For a source that does not state its stage: comp, frag, vert...",
       set_stage},
      {"--entry-point", "NAME", "The function at which an HLSL source starts.", set_entry_point},
  };
}

}  // namespace morph
