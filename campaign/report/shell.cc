#include "campaign/report/shell.h"

#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "campaign/text.h"
#include "glog/logging.h"

namespace morph::campaign {
namespace {

std::string Gzipped(std::string_view bytes) {
  constexpr int kGzipHeader = 16;
  z_stream stream = {};
  CHECK_EQ(deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, MAX_WBITS + kGzipHeader,
                        MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY),
           Z_OK);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  CHECK_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string_view FirstWord(std::string_view command) {
  return command.substr(0, command.find(' '));
}

bool HasRelativePath(std::string_view command, const std::filesystem::path& directory,
                     const std::vector<std::string>& files) {
  for (std::string_view word :
       absl::StrSplit(command, absl::ByAnyChar(" '\"=:,;<>"), absl::SkipEmpty())) {
    if (absl::StrContains("/~$", word[0]) || std::ranges::count(files, word) != 0) continue;
    // A program without a folder is found on the PATH.
    const bool is_program = word.data() == command.data();
    std::error_code ignored;
    if (absl::StrContains(word, '/') ||
        (!is_program && std::filesystem::exists(directory / word, ignored)))
      return true;
  }
  return false;
}

// Whether a file's name may follow this text. It may be joined to an option, as in -oout.spv.
bool EndsBeforePath(std::string_view text) {
  if (text.empty() || !(absl::ascii_isalnum(text.back()) || absl::StrContains("_-./", text.back())))
    return true;
  return text.size() >= 3 && text.substr(text.size() - 3).starts_with(" -");
}

}  // namespace

bool IsWrittenAsText(std::string_view bytes) {
  constexpr size_t kLongestText = 20'000;
  // A terminal may take a pasted tab for the key.
  return bytes.size() <= kLongestText && bytes.ends_with('\n') && Printable(bytes) == bytes &&
         !absl::StrContains(bytes, '\t');
}

std::string WriteFileCommand(std::string_view name, std::string_view bytes) {
  constexpr size_t kLineLength = 100;
  if (IsWrittenAsText(bytes)) {
    std::string end = "EOF";
    while (absl::StrContains(bytes, end)) end += '_';
    return absl::StrCat("cat > ", name, " <<'", end, "'\n", bytes, end, "\n");
  }
  // Base64 has no underscore.
  std::string text = absl::StrCat("base64 -d <<'END_OF_FILE' | gzip -d > ", name, "\n");
  const std::string packed = absl::Base64Escape(Gzipped(bytes));
  for (std::string_view line : absl::StrSplit(packed, absl::ByLength(kLineLength)))
    absl::StrAppend(&text, line, "\n");
  return text + "END_OF_FILE\n";
}

std::string WithTimeout(const std::string& command, uint32_t seconds) {
  const bool needs_shell = absl::StrContains(FirstWord(command), '=') || command.starts_with('(') ||
                           absl::StrContains(command, " && ");
  return absl::StrCat("timeout -v ", seconds, " ",
                      needs_shell ? "sh -c " + ShellWord(command) : command);
}

std::string Relocated(const std::string& command, const std::filesystem::path& directory,
                      const std::vector<std::string>& files) {
  if (directory.empty() || !HasRelativePath(command, directory, files)) return command;
  std::string text;
  char quote = 0;
  for (size_t i = 0; i < command.size(); ++i) {
    const std::string_view rest = std::string_view(command).substr(i);
    if (EndsBeforePath(text) && std::ranges::any_of(files, [&](const std::string& file) {
          return rest.starts_with(file);
        })) {
      text += quote == '\'' ? "'\"$here\"'/" : quote == '"' ? "$here/" : "\"$here\"/";
    }
    text += rest[0];
    if (rest[0] == '\\' && quote != '\'' && rest.size() > 1) {
      text += command[++i];
    } else if (rest[0] == quote) {
      quote = 0;
    } else if (quote == 0 && (rest[0] == '"' || rest[0] == '\'')) {
      quote = rest[0];
    }
  }
  return absl::StrCat("(here=$PWD && cd ", ShellWord(directory.string()), " && ", text, ")");
}

}  // namespace morph::campaign
