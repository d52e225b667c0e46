#include "campaign/text.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "utf8_validity.h"

namespace morph::campaign {

std::string Printable(std::string_view bytes) {
  std::string text;
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (bytes.substr(i).starts_with("\033[")) {
      i = std::min(bytes.find_first_not_of("0123456789;", i + 2), bytes.size());
    } else if (!absl::ascii_iscntrl(bytes[i]) || bytes[i] == '\n' || bytes[i] == '\t') {
      text += bytes[i];
    }
  }
  for (size_t i = 0; (i += utf8_range::SpanStructurallyValid(&text[i])) < text.size();)
    text[i] = '?';
  return text;
}

std::string ShellWord(std::string_view text) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("-_./=:,+", c);
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "'\\''"}}), "'");
}

std::string Html(std::string_view text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string MarkdownBlock(std::string_view text, std::string_view language) {
  const std::string body = Printable(absl::StripTrailingAsciiWhitespace(text));
  std::string fence = "```";
  while (absl::StrContains(body, fence)) fence += '`';
  return absl::StrCat(fence, language, "\n", body, "\n", fence, "\n");
}

}  // namespace morph::campaign
