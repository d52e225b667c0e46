#include "core/io/printable.h"

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "utf8_validity.h"

namespace morph {
namespace {

// The bytes of the control character that starts this UTF-8 text, or 0. U+0080 to U+009F take two.
size_t ControlSize(std::string_view text) {
  if (text[0] == '\xC2') return static_cast<uint8_t>(text[1]) <= 0x9F ? 2 : 0;
  return absl::ascii_iscntrl(text[0]) && text[0] != '\n' && text[0] != '\t' ? 1 : 0;
}

}  // namespace

std::string EscapeControls(std::string_view bytes) {
  std::string text;
  for (size_t i = 0, valid_end = 0; i < bytes.size();) {
    if (i >= valid_end) valid_end = i + utf8_range::SpanStructurallyValid(bytes.substr(i));
    const size_t count = i == valid_end ? 1 : ControlSize(bytes.substr(i));
    if (count == 0) text += bytes[i++];
    for (const size_t end = i + count; i < end; ++i) {
      absl::StrAppendFormat(&text, "\\x%02x", static_cast<uint8_t>(bytes[i]));
    }
  }
  return text;
}

std::string IndentLaterLines(std::string_view message) {
  return absl::StrReplaceAll(message, {{"\n  ", "\n  "}, {"\n", "\n  "}});
}

}  // namespace morph
