#include "execution/webgpu/messages.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace morph::webgpu {

std::string PanicIn(std::string_view printed) {
  constexpr std::string_view kMark = "panicked at ";
  const size_t start = printed.find(kMark);
  if (start == std::string_view::npos) return "";
  std::vector<std::string_view> lines = absl::StrSplit(printed.substr(start + kMark.size()), '\n');
  lines.resize(2);
  // The folders above the crate's are those of whoever built it.
  std::string_view place = lines[0];
  const size_t sources = place.rfind("/src/");
  if (sources != std::string_view::npos)
    place.remove_prefix(place.substr(0, sources).rfind('/') + 1);
  return absl::StrCat(kMark, place, "\n", lines[1]);
}

std::string RootCauseIn(std::string_view error) {
  error = absl::StripAsciiWhitespace(error);
  return std::string(absl::StripAsciiWhitespace(error.substr(error.rfind('\n') + 1)));
}

bool StatesALimitation(std::string_view error) {
  constexpr std::string_view kPhrases[] = {
      "unsupported",     "not supported", "only supports", "naga supports",
      "not implemented", "limit",         "is required",   "requires",
  };
  const std::string cause = RootCauseIn(error);
  return std::ranges::any_of(kPhrases, [&](std::string_view phrase) {
    return absl::StrContainsIgnoreCase(cause, phrase);
  });
}

}  // namespace morph::webgpu
