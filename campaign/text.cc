#include "campaign/text.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "execution/process/scratch_folder.h"
#include "utf8_validity.h"

namespace morph::campaign {
namespace {

// In UTF-8, the private characters U+EF80 to U+EFFF start so. Each stands for the byte of its last
// two digits.
bool StartsWithEscape(std::string_view text) {
  return text.size() >= 3 && (text.starts_with("\xEE\xBE") || text.starts_with("\xEE\xBF"));
}

}  // namespace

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

std::string StoredText(std::string_view bytes) {
  std::string text;
  for (size_t i = 0, valid_until = 0; i < bytes.size(); ++i) {
    const std::string_view rest = bytes.substr(i);
    if (i >= valid_until) valid_until = i + utf8_range::SpanStructurallyValid(rest);
    // An escape's first byte is escaped, which leaves its other two to be escaped as stray bytes.
    if (StartsWithEscape(rest)) valid_until = i;
    if (i < valid_until) {
      text += bytes[i];
      continue;
    }
    const auto byte = static_cast<uint8_t>(bytes[i]);
    text += {'\xEE', static_cast<char>(0xBC | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
  }
  return text;
}

std::string BytesOfStored(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const bool is_escape = StartsWithEscape(text);
    bytes += is_escape ? static_cast<char>((text[1] & 3) << 6 | (text[2] & 0x3F)) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return bytes;
}

std::string Counted(uint64_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string ShellWord(std::string_view text) {
  if (!text.empty() && std::ranges::all_of(text, IsPlainInShell)) return std::string(text);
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
